/* The greatest of several upper bounds, each of which counts only in the launches that reach it. */
#ifndef SLIPSTREAM_ANALYSIS_HULL_H
#define SLIPSTREAM_ANALYSIS_HULL_H

#include "bound.h"

struct hull_entry {
    struct form *reachability; /* NULL in every launch */
    struct form *bound;
};

/* All zero is empty. No entry is known to be at least another one. */
struct hull {
    VECTOR(struct hull_entry) entries;
};

void add_to_hull(struct algebra *algebra, struct hull *hull, struct form *reachability,
                 struct form *bound);

/* Returns whether `hull` is known to be infinite in each launch that `reachability` admits. */
bool is_hull_infinite(const struct hull *hull, struct form *reachability);

/* Returns NULL for an empty `hull`. */
struct form *get_hull_bound(struct algebra *algebra, const struct hull *hull);

#endif
