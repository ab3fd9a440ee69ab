/* The compiled code for a plan: from memory, from the disk cache, or from a compiler. */
#pragma once

#include "plan.h"
#include "text.h"

struct kernel {
    void *entry;
    void *split_entry;   /* of a device merge */
    int resident_blocks; /* of a device reduction: how many run at once */
};

struct compiler {
    const void *owner; /* the context in which kernels are loaded */
    /* Writes a comment that, with the rest of the source, decides the binary. */
    void (*write_identity)(const struct call *call, struct text *source);
    const struct dialect *dialect;
    bool (*compile)(struct call *call, const struct text *source, struct text *binary);
    bool (*load)(struct call *call, const struct plan *plan, const struct text *binary,
                 struct kernel *kernel);
};

/* Null if the call has failed. Kernels stay loaded for the life of the process. */
const struct kernel *sl_kernel(struct call *call, const struct plan *plan,
                               const struct compiler *compiler);
