/* Builds upper bounds: launch-invariant forms that can be infinite. NULL is always infinite. */
#ifndef SLIPSTREAM_ANALYSIS_BOUND_H
#define SLIPSTREAM_ANALYSIS_BOUND_H

#include "arithmetic.h"

/* The bounds of a value and of its negation. */
struct bound_pair {
    struct form *upper, *negated;
};

struct form *add_bounds(struct algebra *algebra, struct form *first, struct form *second);

/* Returns 0 in a launch in which `bound` is at most `limit`, and infinity in any other. A sum of
 * checks is their conjunction. */
struct form *make_check(struct algebra *algebra, struct form *bound, wide_integer limit);

struct form *make_least(struct algebra *algebra, struct form *first, struct form *second);
struct form *make_greatest(struct algebra *algebra, struct form *first, struct form *second);

/* Returns `bound`, or a very negative number in a launch in which `reachability` is negative. */
struct form *make_if_reached(struct algebra *algebra, struct form *reachability,
                             struct form *bound);

struct form *make_product_bound(struct algebra *algebra, struct bound_pair first,
                                struct bound_pair second);

/* The quotient is rounded toward 0. */
struct form *make_quotient_bound(struct algebra *algebra, struct form *dividend,
                                 struct bound_pair divisor);

#endif
