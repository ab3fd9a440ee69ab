/* A context's deferred waits: all work that the program has been told is finished.
 *
 * Later work on any stream is ordered behind a deferred wait, so each contains the ones before it,
 * and they can be numbered. A fence event is recorded exactly at the end of the last one before any
 * later work reaches the driver. Waiting for a fence thus never waits for later work. */
#ifndef SLIPSTREAM_DEFERRED_H
#define SLIPSTREAM_DEFERRED_H

#include "base/tuning.h"
#include "stream/stream_table.h"

struct fence {
    CUevent event;
    uint64_t wait_number;
    nanos time;
};

struct deferred_work {
    uint64_t last_retired, last_fenced, last_added; /* in ascending order */
    uint64_t last_observable;
    struct stream *stream;   /* where the last one ends */
    unsigned buffered_count; /* how many buffered operations belong to it */

    struct fence fences[FENCE_COUNT]; /* a ring */
    unsigned oldest_fence, fence_count;
    CUevent join_event, spare_event;
    unsigned throttled_count; /* threads that are blocked in deferred_throttle */

    /* The kernel that the last one trails, and how many have been added since the last drain. */
    CUfunction last_kernel;
    unsigned count_since_drain;
};

bool deferred_create_events(struct context *context);

/* Defers a wait for everything on the stream so far. A zero fill is not `is_observable`: only later
 * GPU work could tell that it has not finished. */
void deferred_add(struct context *context, struct stream *stream, bool is_observable);

/* deferred_add for work that is not observable, in two steps, so that its fence can be recorded
 * while the host has nothing to do. The stream must be ordered behind the deferred waits, and
 * nothing may be buffered or submitted in between. The second step may be left out. */
bool deferred_prepare_fence(struct context *context, struct stream *stream);
void deferred_add_with_fence(struct context *context, struct stream *stream);

/* Covers the stream's work so far by an overlapped wait (overlap.h), which orders nothing. The
 * stream needs its fence event, and the context its private stream. */
void deferred_add_overlapped(struct context *context, struct stream *stream);

/* Records the fence of the stream's awaited work, if it has any. Call before it takes more. */
void deferred_fence_stream(struct context *context, struct stream *stream);

/* Orders the later work of `stream` behind the awaited work of `other`. */
void deferred_follow_stream(struct context *context, struct stream *stream, struct stream *other);

/* Turns the overlapped waits into ordinary deferred ones. */
void deferred_chain_overlapped(struct context *context);

/* Orders the stream's later work behind the deferred waits, but for the overlapped ones. */
void deferred_order_stream(struct context *context, struct stream *stream);

/* Orders the later work of `stream` behind the work of `other` so far. */
bool join_streams(struct context *context, struct stream *stream, struct stream *other);

/* Submits the buffered operations that belong to deferred waits. */
void deferred_submit(struct context *context);

/* Submits all buffered operations. */
void flush_batch(struct context *context);

/* Flushes, and waits for the deferred waits. The context need not be current. May release the lock.
 */
void drain_context(struct context *context);

/* Tells the last kernel's profile that something is about to observe its deferred wait. */
void deferred_note_observer(struct context *context);

/* Returns `limit`, or less if the program may be waiting for a reason to stop. */
unsigned deferred_cap_limit(unsigned limit);

/* Blocks until about `limit` waits are in flight, and returns the limit that suits the durations
 * that it measured. May release the lock. */
unsigned deferred_throttle(struct context *context, unsigned limit);

/* Records that a real wait has covered the deferred waits up to `wait_number`. */
void deferred_retire(struct context *context, uint64_t wait_number);

/* Returns whether a wait that has a fence has finished. Does not block. */
bool deferred_poll(struct context *context, uint64_t wait_number);

/* Takes the result of a call that stood in for the program's: an error is kept for the program. */
void deferred_check_result(struct context *context, CUresult result);

/* Updates has_pending_work. Call before the lock is given up for good. */
void deferred_publish(struct context *context);

static inline uint64_t deferred_get_last(const struct context *context)
{
    return context->deferred->last_added;
}

static inline uint64_t deferred_count_in_flight(const struct context *context)
{
    return context->deferred->last_added - context->deferred->last_retired;
}

static inline bool deferred_is_observable(const struct context *context)
{
    return context->deferred->last_retired < context->deferred->last_observable ||
           context->streams->awaited_count;
}

/* Returns whether nothing is deferred or buffered. */
static inline bool context_is_drained(const struct context *context)
{
    return !deferred_count_in_flight(context) && !context->streams->buffered_stream &&
           !context->streams->awaited_count;
}

#endif
