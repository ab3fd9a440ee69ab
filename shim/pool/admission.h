/* Which freed allocations are worth caching. One that is never requested again costs its zero fill
 * and its eviction, and keeps the driver from reusing its memory. */
#ifndef SLIPSTREAM_ADMISSION_H
#define SLIPSTREAM_ADMISSION_H

#include "free_history.h"
#include "stats/causes.h"

/* All zero is the initial state. */
struct admission {
    int score; /* relative to FIRST_REUSE_SCORE */
    struct free_total total;
    struct free_history history;
};

/* Call for each free of a poolable allocation, cached or not. Returns whether its size has been
 * freed before. */
bool admission_note_free(struct admission *admission, size_t size);

/* Call before admission_note_request. */
enum pool_miss admission_explain_miss(struct admission *admission, size_t size);

/* Returns whether the size recurs. */
bool admission_note_request(struct admission *admission, size_t size, bool is_hit);
bool admission_accepts(struct admission *admission, size_t size);

#endif
