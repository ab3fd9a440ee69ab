/* Small downloads in a row share one round trip. A run is the downloads between which nothing can
 * have changed device memory. Its first one also fetches what followed it the last two times, and
 * one that is next to its predecessor fetches a window around it. */
#ifndef SLIPSTREAM_READ_AHEAD_H
#define SLIPSTREAM_READ_AHEAD_H

#include "base/tuning.h"
#include "memory/footprint.h"
#include "stream/stream_table.h"

struct read_list {
    size_t count, total_bytes;
    struct byte_range ranges[MAX_READ_AHEAD_RANGES];
};

struct run_history {
    struct read_list reads;
    bool has_repeated;
};

/* All zero is the initial state. */
struct read_ahead {
    struct run_history *run; /* where the open run will be recorded; NULL if there is none */
    uint64_t sequence, allocation_generation; /* when it began */
    struct read_list reads;
    struct byte_range last_read;

    struct read_list fetched;
    unsigned char bytes[MAX_POSTED_BYTES]; /* of those ranges, one after the other */
    bool is_consumed[MAX_POSTED_BYTES];

    struct run_history histories[1 << RUN_HISTORY_BITS];
};

/* Returns whether `range` has been fetched already, and then copies it to `to`. */
bool read_ahead_serve(struct read_ahead *state, const struct context *context, void *to,
                      struct byte_range range);

/* Otherwise, returns the ranges to fetch into `state->bytes`. The first one holds `range`. */
struct read_list read_ahead_plan(struct read_ahead *state, const struct context *context,
                                 const struct stream *stream, struct byte_range range);

/* Call when they have arrived. Copies `range` to `to`. */
void read_ahead_complete(struct read_ahead *state, const struct read_list *fetched, void *to,
                         struct byte_range range);

/* Call before device memory changes by anything but work that a stream accounts for. */
void read_ahead_end_run(struct read_ahead *state);

#endif
