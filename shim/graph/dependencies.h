/* Which operations of a sequence have to follow which. */
#ifndef SLIPSTREAM_DEPENDENCIES_H
#define SLIPSTREAM_DEPENDENCIES_H

#include "memory/footprint.h"
#include "node.h"

static_assert(MAX_BATCH_LENGTH <= 32);

/* For each node, a bit for every earlier one that it directly depends on. */
struct dependencies {
    uint32_t predecessors[MAX_BATCH_LENGTH];
};

enum parallelism {
    PARALLELISM_UNKNOWN, /* kernels are yet to be analyzed */
    PARALLELISM_NONE,    /* too little to gain from, or a kernel may spin */
    PARALLELISM_FOUND,
};

/* Has the kernels analyzed at their next launch. Returns PARALLELISM_FOUND if none rules it out. */
enum parallelism request_summaries(struct context *context, const struct node *node,
                                   unsigned count);

/* `footprints` is scratch space for `count` of them. */
enum parallelism find_dependencies(struct context *context, const struct node *first,
                                   unsigned count, struct footprint *footprints,
                                   struct dependencies *dependencies);

/* Each node depends on the one before it. */
struct dependencies make_linear_dependencies(void);

#endif
