/* A context's streams, and which of them have unsynchronized work.
 *
 * Every operation takes a sequence number. It is unsynchronized until a wait covers it: a real
 * wait, or a deferred one. */
#ifndef SLIPSTREAM_STREAM_TABLE_H
#define SLIPSTREAM_STREAM_TABLE_H

#include "base/backoff.h"
#include "driver/context.h"
#include "memory/footprint.h"
#include "usage.h"

#include <sys/queue.h>

/* The part of a stream's unsynchronized work that overlapped waits cover: see sync/overlap.h. */
struct awaited_work {
    uint64_t sequence;
    unsigned wait_count;  /* 0 if there is no such work */
    unsigned later_count; /* operations buffered since; they must follow the fence */
    bool is_fenced;
    const struct stream *follower; /* the last one that was made to wait for the fence */
};

/* Records are recycled and never freed, so a pointer kept across a driver call stays readable. */
struct stream {
    const void *key;            /* the handle, or the owner of a per-thread stream */
    CUstream handle;            /* NULL once the stream is gone */
    const struct thread *owner; /* of a per-thread stream */
    bool is_blocking;           /* it synchronizes with the legacy stream */
    bool has_attributes;        /* such as an L2 window, which a graph would not inherit */
    bool is_parked;             /* see graph/batch.h */
    bool is_destroyed;          /* by the program, while it was borrowed */
    unsigned borrow_count;      /* calls that use it, though the program did not name it */
    bool is_passed_through;     /* it takes untracked work while the context is suspended */

    uint64_t last_work[OPERATION_REASON_COUNT]; /* by reason; [REASON_NONE] counts all work */
    uint64_t last_spinning_work;                /* a kernel that may wait for later work */
    uint64_t last_unbounded_work;               /* that has no footprint */
    uint64_t last_download;
    uint64_t synchronized_work;
    CUfunction last_kernel; /* if its last operation was a launch */
    nanos last_work_time;   /* when the program asked for that operation */
    uint64_t ordered_wait;  /* the deferred wait that its later work is ordered behind */
    uint64_t joined_work;   /* the coupled work that an event has put ahead of it */

    unsigned queue_depth, probed_depth; /* see queue_depth.h */
    uint64_t ordered_branches; /* the graph with branches that its later work is ordered behind */
    struct awaited_work awaited;
    CUevent fence;              /* for `awaited`; it stays with the record */
    struct footprint footprint; /* of the rest of its unsynchronized work */
    struct usage usage;
    TAILQ_ENTRY(stream) link;
    LIST_ENTRY(stream) pass_through_link;
};

TAILQ_HEAD(stream_list, stream);

struct stream_table {
    uint64_t last_sequence;
    struct stream_list unsynchronized, spare;
    unsigned unsynchronized_count, awaited_count;
    CUstream private_handle;
    unsigned reach_epoch;
    void *tree;
    LIST_HEAD(, stream) passed_through;

    /* The stream that has buffered operations, or NULL, and its last work before those. */
    struct stream *buffered_stream;
    uint64_t last_submitted_work;

    struct backoff idle_backoff;
    struct stream legacy;
    struct stream
        orphans; /* inherits the work of streams that are gone; only a context wait covers it */
    struct usage_totals usage_totals;
};

#define FOR_EACH_UNSYNCHRONIZED(name, context)                                                     \
    for (struct stream *name = TAILQ_FIRST(&(context)->streams->unsynchronized); /* NOLINT */      \
         (name); (name) = TAILQ_NEXT(name, link))

void stream_table_init(struct context *context);
void stream_table_clear(struct context *context);

/* `handle` is never 0. stream_find returns NULL for a stream with no record. stream_get creates
 * one, and returns NULL if the stream is not known to be this context's. */
struct stream *stream_find(const struct context *context, CUstream handle);
struct stream *stream_get(struct context *context, CUstream handle);
struct stream *stream_add(struct context *context, CUstream handle, unsigned flags);
/* Returns a non-blocking stream of our own, which it creates at need, or NULL. */
struct stream *stream_get_private(struct context *context);

void stream_remove(struct context *context, struct stream *stream);

static inline struct stream *get_legacy_stream(const struct context *context)
{
    return &context->streams->legacy;
}

static inline uint64_t get_last_sequence(const struct context *context)
{
    return context->streams->last_sequence;
}

static inline unsigned count_unsynchronized_streams(const struct context *context)
{
    return context->streams->unsynchronized_count;
}

void stream_add_work(struct context *context, struct stream *stream, enum sync_reason reason);

/* The same for work that may have a footprint. */
void stream_add_bounded_work(struct context *context, struct stream *stream,
                             enum sync_reason reason, const struct footprint *footprint);

/* Records that that work may spin. */
void stream_note_spinning_work(struct context *context, struct stream *stream);

/* Records what that work accesses, if copies are redirected. NULL stands for anything. */
void stream_add_usage(struct context *context, struct stream *stream,
                      const struct access_set *accesses);

/* After an escape, kernels that are running already may reach host memory too. */
void streams_apply_escapes(struct context *context);

void stream_mark_synchronized(struct context *context, struct stream *stream, uint64_t sequence);
void streams_mark_synchronized(struct context *context, uint64_t sequence);

void stream_mark_passed_through(struct context *context, struct stream *stream);

/* Records that the stream may have any work, and any amount of it. */
void stream_add_untracked_work(struct context *context, struct stream *stream);

static inline bool stream_has_unsynchronized(const struct stream *stream, enum sync_reason reason)
{
    return stream->last_work[reason] > stream->synchronized_work;
}

static inline bool stream_is_unsynchronized(const struct stream *stream)
{
    return stream_has_unsynchronized(stream, REASON_NONE);
}

static inline bool stream_may_spin(const struct stream *stream)
{
    return stream->last_spinning_work > stream->synchronized_work;
}

/* Returns whether its unsynchronized work may wait for the host, or for work on another stream. */
static inline bool stream_may_stall(const struct stream *stream)
{
    return stream_may_spin(stream) || stream_has_unsynchronized(stream, REASON_HOST_WORK);
}

/* Returns whether its footprint holds all of its unsynchronized work. */
static inline bool stream_is_bounded(const struct stream *stream)
{
    return stream->last_unbounded_work <= stream->synchronized_work;
}

/* Returns the sequence number up to which the program may take the stream's work as finished. */
static inline uint64_t stream_get_covered_work(const struct stream *stream)
{
    return stream->awaited.wait_count ? stream->awaited.sequence : stream->synchronized_work;
}

static inline bool stream_has_uncovered_work(const struct stream *stream)
{
    return stream->last_work[REASON_NONE] > stream_get_covered_work(stream);
}

bool any_stream_has_unsynchronized(const struct context *context, enum sync_reason reason);

/* Returns whether this thread can name the stream to the driver. */
static inline bool stream_is_usable(const struct stream *stream)
{
    return stream->handle && (!stream->owner || stream->owner == &this_thread);
}

static inline bool stream_is_legacy(const struct stream *stream)
{
    return stream->handle == CU_STREAM_LEGACY;
}

/* Returns whether the legacy stream's rules order the work of two different streams. */
static inline bool streams_are_coupled(const struct stream *a, const struct stream *b)
{
    return (stream_is_legacy(a) && b->is_blocking) || (stream_is_legacy(b) && a->is_blocking);
}

/* Returns the last unsynchronized work that those rules put ahead of the stream's next, or 0. */
uint64_t get_last_coupled_work(const struct context *context, const struct stream *stream);

/* Returns whether no other stream has unsynchronized work. Such work may fill the GPU for good, and
 * keep out a kernel that stands in for a copy. */
static inline bool stream_is_alone(const struct context *context, const struct stream *stream)
{
    return count_unsynchronized_streams(context) == stream_is_unsynchronized(stream);
}

/* Returns false if a query would end a capture, or make a kernel's text appear early. */
bool streams_may_be_queried(const struct context *context);

/* Asks the driver whether the stream has finished, and marks it synchronized if so. */
bool stream_poll(struct context *context, struct stream *stream);

#endif
