/* Which allocations each stream's unsynchronized work accesses. Kept only for redirection. */
#ifndef SLIPSTREAM_USAGE_H
#define SLIPSTREAM_USAGE_H

#include "memory/access_set.h"

struct usage {
    struct access_set accesses;
    bool is_unbounded; /* the work may access anything, or host memory */
};

/* For one context: how many usages hold each serial number, and how many are unbounded. */
struct usage_totals {
    int holder_counts[64 * ACCESS_SET_WORDS];
    int unbounded_count;
};

/* `accesses` is NULL for work that is unbounded. */
void usage_add(struct usage_totals *totals, struct usage *usage, const struct access_set *accesses);
void usage_clear(struct usage_totals *totals, struct usage *usage);
bool usage_intersects(const struct usage *usage, const struct access_set *accesses);

/* Returns false if no usage but `own` intersects `accesses`. Unlike a walk over the streams, this
 * reads next to nothing that other threads write. */
bool other_usage_may_intersect(const struct usage_totals *totals, const struct usage *own,
                               const struct access_set *accesses);

#endif
