/* How many unfinished submissions a stream has in the driver's queue.
 *
 * A submission blocks while that queue is full, at about 1,000 entries. The shim submits with its
 * lock held, and the queue may be stuck behind a kernel that waits for another thread's call. So a
 * stream with a deep queue gets only the program's own calls, which run without the lock. */
#ifndef SLIPSTREAM_QUEUE_DEPTH_H
#define SLIPSTREAM_QUEUE_DEPTH_H

#include "base/tuning.h"
#include "stream_table.h"

/* One event, lent to one stream at a time. `probed_depth` of the stream's submissions lie before
 * it, and it is free again when that is 0. */
struct queue_probe {
    CUevent event;
    struct stream *stream;
    bool is_being_recorded;
};

static inline bool stream_has_deep_queue(const struct stream *stream)
{
    return stream->queue_depth >= MAX_QUEUE_DEPTH;
}

/* Periodically finds out how much has finished. May release the lock. */
void queue_depth_update(struct context *context, struct stream *stream);

#endif
