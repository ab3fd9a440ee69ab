/* Recognizes how nvcc unrolls `for (i = first; i < end; i += stride)` by a power of two:
 *
 *     last = distance / stride, where distance = end - 1 - first
 *     count = (last + 1) % factor
 *     if (count != 0)             the remainder loop, which runs `count` times
 *     if (last >= factor - 1)     the main loop, which tests only the first `i` of `factor`
 */
#ifndef SLIPSTREAM_ANALYSIS_UNROLLING_H
#define SLIPSTREAM_ANALYSIS_UNROLLING_H

#include "kernel.h"

struct remainder_loop {
    const struct loop *loop;
    struct form *count;
    const struct edge *skip_edge, *exit_edge; /* into the block that follows it */
};

/* `loop` is NULL unless `block` follows a remainder loop. */
struct remainder_loop match_remainder_loop(struct kernel *kernel, const struct block *block);

/* Returns one form for a register that has these values on the two edges, or NULL. */
struct form *find_value_after_remainder(struct kernel *kernel,
                                        const struct remainder_loop *remainder,
                                        struct form *skip_value, struct form *exit_value,
                                        unsigned width);

/* If `distance` is at least 0 and `stride` at least 1, then `last` is their quotient, and `count`
 * is `last` + 1 modulo `factor`. */
struct trip_count {
    struct form *count, *last, *distance, *stride;
    int64_t factor;
};

/* Returns whether `count` is such a remainder. */
bool match_trip_count(struct algebra *algebra, const struct atom *count, struct trip_count *trips);

/* Returns whether `excess`, which is unwrapped, is stride * (count + factor * (counter + 1)) minus
 * distance, as in the test at the end of a main loop. */
bool match_main_loop(struct kernel *kernel, const struct loop *loop, struct form *excess,
                     struct trip_count *trips);

#endif
