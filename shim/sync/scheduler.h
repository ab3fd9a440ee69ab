/* When to buffer an operation, and for how long. */
#ifndef SLIPSTREAM_SCHEDULER_H
#define SLIPSTREAM_SCHEDULER_H

#include "graph/node.h"
#include "stream/stream_table.h"

struct scheduler {
    unsigned batch_limit;           /* the length at which the batch is cut */
    _Atomic nanos last_buffer_time; /* the progress thread reads it without the lock */
};

bool scheduler_allows_buffering(const struct context *context, const struct stream *stream);

/* Takes the operation over, or returns false for the caller to submit it. */
bool scheduler_try_enqueue(struct context *context, struct stream *stream, const struct node *node);

/* The two steps of that, for an operation that the caller cannot submit. The lock stays held
 * between them. A flush may replace the second. */
void scheduler_enqueue(struct context *context, struct stream *stream, const struct node *node);
void scheduler_keep_or_flush(struct context *context, const struct stream *stream,
                             const struct node *node);

/* The GPU has run out of work, so the next batch should start early. */
void scheduler_note_idle(struct context *context);

/* Starts a short first batch, since the host will now take some time to set something up. */
void scheduler_note_allocation(struct context *context);

/* Flushes for a host that will now wait. The context need not be current. */
void scheduler_flush(struct context *context);

#endif
