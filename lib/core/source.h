/* Turns a plan into source code, which is both C and CUDA C++. */
#pragma once

#include "plan.h"
#include "text.h"

/* The parts of the source that a back end supplies. */
struct dialect {
    const char *prelude;
    void (*write_primitive)(struct text *source, enum primitive primitive);
    bool is_cpp;
};

void sl_write_source(struct text *source, const struct plan *plan, const struct dialect *dialect);
