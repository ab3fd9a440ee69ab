/* Finds the registers whose values enter each block. */
#ifndef SLIPSTREAM_ANALYSIS_LIVENESS_H
#define SLIPSTREAM_ANALYSIS_LIVENESS_H

#include "flow.h"

struct register_list {
    uint32_t *items;
    size_t count;
};

/* Returns a list for each block, by its position. */
struct register_list *find_live_registers(struct workspace *workspace, const struct code *code,
                                          struct flow flow);

#endif
