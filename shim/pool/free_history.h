/* The sizes that the program has lately freed. One size may displace another. */
#ifndef SLIPSTREAM_FREE_HISTORY_H
#define SLIPSTREAM_FREE_HISTORY_H

#include "base/clock.h"

#include <stddef.h>

/* The frees so far that the pool could have cached. */
struct free_total {
    uint64_t count, bytes;
};

struct freed_size {
    size_t size;
    bool is_repeated; /* it has been freed more than once */

    /* For admission: the frees that no request has matched, the requests in a row that have matched
     * one, and the total before the latest free. */
    unsigned unclaimed_count;
    uint64_t reuse_count;
    struct free_total total_before;

    /* For a dry run: how many the pool would hold, and how long the last free took. */
    unsigned cached_count;
    nanos free_duration;
};

struct free_history {
    struct freed_size sizes[251];
};

struct freed_size *free_history_add(struct free_history *history, size_t size);

/* Returns NULL if no such free is remembered. */
struct freed_size *free_history_find(struct free_history *history, size_t size);

#endif
