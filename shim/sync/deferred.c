#include "deferred.h"

#include "base/hazards.h"
#include "driver/api.h"
#include "fault.h"
#include "graph/batch.h"
#include "graph/branches.h"
#include "kernel/kernel_table.h"

bool deferred_create_events(struct context *context)
{
    struct deferred_work *work = context->deferred;

    for (unsigned i = 0; i < FENCE_COUNT; i++)
        if (!driver_create_event(&work->fences[i].event))
            return false;
    return driver_create_event(&work->join_event) && driver_create_event(&work->spare_event);
}

static void publish_observability(struct context *context)
{
    bool is_observable = deferred_is_observable(context);

    if (context->has_deferred_waits == is_observable)
        return;
    context->has_deferred_waits = is_observable;
    libc_alert += is_observable ? ALERT_DEFERRED_CONTEXT : -ALERT_DEFERRED_CONTEXT;
}

void deferred_publish(struct context *context)
{
    publish_flag(&context->has_pending_work, !context_is_drained(context));
    publish_observability(context);
}

static struct fence *get_fence(struct deferred_work *work, unsigned index)
{
    return &work->fences[(work->oldest_fence + index) % FENCE_COUNT];
}

void deferred_retire(struct context *context, uint64_t wait_number)
{
    struct deferred_work *work = context->deferred;

    assert_locked(context);
    if (wait_number <= work->last_retired)
        return;
    work->last_retired = wait_number;
    if (work->last_fenced < wait_number)
        work->last_fenced = wait_number;
    for (; work->fence_count && get_fence(work, 0)->wait_number <= wait_number; work->fence_count--)
        work->oldest_fence++;
    publish_observability(context);
}

void deferred_check_result(struct context *context, CUresult result)
{
    if (result != CUDA_SUCCESS)
        fault_note(result, deferred_is_observable(context));
}

/* An error retires the waits too: there is nothing left to wait for. */
static void retire_after(struct context *context, CUresult result, uint64_t wait_number)
{
    deferred_check_result(context, result);
    deferred_retire(context, wait_number);
}

static void submit_deferred_operations(struct context *context)
{
    deferred_check_result(context, batch_submit(context, context->deferred->buffered_count));
    context->deferred->buffered_count = 0;
}

/* With the ring full, the newest fence moves forward. */
static struct fence *get_next_fence(struct deferred_work *work)
{
    return get_fence(work, work->fence_count < FENCE_COUNT ? work->fence_count : FENCE_COUNT - 1);
}

static void note_fence(struct deferred_work *work)
{
    struct fence *fence = get_next_fence(work);

    fence->wait_number = work->last_fenced = work->last_added;
    fence->time = get_time();
    work->fence_count += work->fence_count < FENCE_COUNT;
}

static void record_fence(struct context *context)
{
    struct deferred_work *work = context->deferred;

    if (work->last_fenced == work->last_added)
        return;
    submit_deferred_operations(context);
    if (driver.cuEventRecord(get_next_fence(work)->event, work->stream->handle) == CUDA_SUCCESS)
        note_fence(work);
    else
        retire_after(context, driver.cuStreamSynchronize(work->stream->handle), work->last_added);
}

/* A fence takes time, and is not needed before more deferred work. But one that deferred_throttle
 * had to record would cut a batch out of step. */
void deferred_submit(struct context *context)
{
    const struct deferred_work *work = context->deferred;

    if (work->last_added - work->last_fenced >= MAX_BATCH_LENGTH)
        record_fence(context);
    else if (work->last_fenced < work->last_added)
        submit_deferred_operations(context);
}

static void record_stream_fence(struct context *context, struct stream *stream)
{
    stream->awaited.is_fenced = true;
    stream->awaited.later_count = 0;
    stream->queue_depth++;
    if (driver.cuEventRecord(stream->fence, stream->handle) != CUDA_SUCCESS)
        deferred_check_result(context, driver.cuStreamSynchronize(stream->handle));
}

static void submit_batch(struct context *context)
{
    struct stream *stream = batch_get_stream(context);

    if (stream && stream->awaited.later_count) {
        unsigned awaited_count = batch_get_length(context) - stream->awaited.later_count;

        deferred_check_result(context, batch_submit(context, awaited_count));
        record_stream_fence(context, stream);
    }
    deferred_check_result(context, batch_submit(context, batch_get_length(context)));
}

void flush_batch(struct context *context)
{
    record_fence(context);
    do
        submit_batch(context);
    while (batch_unpark_any(context));
}

static bool needs_ordering(const struct context *context, const struct stream *stream)
{
    return stream->ordered_wait < deferred_get_last(context) && deferred_count_in_flight(context);
}

static void wait_on_stream(struct context *context, const struct stream *stream, CUevent event)
{
    if (driver.cuStreamWaitEvent(stream->handle, event, 0) != CUDA_SUCCESS)
        deferred_check_result(context, driver.cuEventSynchronize(event));
}

void deferred_order_stream(struct context *context, struct stream *stream)
{
    struct deferred_work *work = context->deferred;

    assert_locked(context);
    if (needs_ordering(context, stream))
        flush_batch(context);
    if (needs_ordering(context, stream))
        wait_on_stream(context, stream, get_fence(work, work->fence_count - 1)->event);
    stream->ordered_wait = work->last_added;

    CUevent branches_end = branches_take_event(context, stream);

    if (branches_end)
        wait_on_stream(context, stream, branches_end);
}

bool join_streams(struct context *context, struct stream *stream, struct stream *other)
{
    CUevent event = context->deferred->join_event;

    flush_batch(context);
    other->queue_depth++;
    stream->queue_depth++;
    return driver.cuEventRecord(event, other->handle) == CUDA_SUCCESS &&
           driver.cuStreamWaitEvent(stream->handle, event, 0) == CUDA_SUCCESS;
}

static void add_wait(struct context *context, struct stream *stream)
{
    struct deferred_work *work = context->deferred;

    if ((batch_get_stream(context) && batch_get_stream(context) != stream) ||
        context->batch->parked_count)
        flush_batch(context);
    deferred_order_stream(context, stream);
    stream_mark_synchronized(context, stream, get_last_sequence(context));
    stream->ordered_wait = ++work->last_added;
    work->stream = stream;
    work->buffered_count = batch_get_length(context);
}

static void count_deferral(struct context *context, const struct stream *stream)
{
    struct deferred_work *work = context->deferred;

    work->last_kernel = stream->last_kernel;
    work->count_since_drain += work->count_since_drain < MIN_DEFERRALS_PER_DRAIN;
    publish_observability(context);
}

void deferred_add(struct context *context, struct stream *stream, bool is_observable)
{
    add_wait(context, stream);
    if (is_observable) {
        context->deferred->last_observable = deferred_get_last(context);
        count_deferral(context, stream);
    }
    if (stream->owner)
        record_fence(context); /* no other thread could */
}

void deferred_fence_stream(struct context *context, struct stream *stream)
{
    if (!stream->awaited.wait_count || stream->awaited.is_fenced)
        return;
    flush_batch(context);
    if (!stream->awaited.is_fenced)
        record_stream_fence(context, stream);
}

void deferred_add_overlapped(struct context *context, struct stream *stream)
{
    context->streams->awaited_count += !stream->awaited.wait_count;
    stream->awaited = (struct awaited_work){.sequence = get_last_sequence(context),
                                            .wait_count = stream->awaited.wait_count + 1};
    count_deferral(context, stream);
    if (stream->owner)
        deferred_fence_stream(context, stream);
}

void deferred_follow_stream(struct context *context, struct stream *stream, struct stream *other)
{
    if (other->awaited.follower == stream)
        return;
    deferred_fence_stream(context, other);
    wait_on_stream(context, stream, other->fence);
    stream->queue_depth++;
    other->awaited.follower = stream;
}

/* They count as so many waits, so that the in-flight limit keeps its meaning. */
void deferred_chain_overlapped(struct context *context)
{
    struct deferred_work *work = context->deferred;
    unsigned wait_count = 0;

    if (!context->streams->awaited_count)
        return;

    struct stream *join = stream_get_private(context);

    for (struct stream *stream = TAILQ_FIRST(&context->streams->unsynchronized), *next; stream;
         stream = next) {
        next = TAILQ_NEXT(stream, link);
        wait_count += stream->awaited.wait_count;
        if (stream->awaited.wait_count && stream != join) {
            deferred_follow_stream(context, join, stream);
            stream_mark_synchronized(context, stream, stream->awaited.sequence);
        }
    }
    add_wait(context, join);
    work->last_added += wait_count - 1;
    join->ordered_wait = work->last_observable = work->last_added;
    record_fence(context);
}

void deferred_note_observer(struct context *context)
{
    struct deferred_work *work = context->deferred;

    if (!deferred_is_observable(context))
        return;
    profile_note_drain(kernel_get_profile(context, work->last_kernel), work->count_since_drain);
    work->count_since_drain = 0;
}

bool deferred_prepare_fence(struct context *context, struct stream *stream)
{
    return driver.cuEventRecord(context->deferred->spare_event, stream->handle) == CUDA_SUCCESS;
}

void deferred_add_with_fence(struct context *context, struct stream *stream)
{
    struct deferred_work *work = context->deferred;
    CUevent recorded = work->spare_event;

    add_wait(context, stream);
    work->spare_event = get_next_fence(work)->event;
    get_next_fence(work)->event = recorded;
    note_fence(work);
}

static void wait_for_fence(struct context *context, struct fence fence)
{
    context_release(context);

    CUresult result = driver.cuEventSynchronize(fence.event);

    context_reacquire(context);
    retire_after(context, result, fence.wait_number);
}

void drain_context(struct context *context)
{
    struct deferred_work *work = context->deferred;

    assert_locked(context);
    if (context_is_drained(context))
        return;

    struct context_guard guard = context_enter(context);

    deferred_chain_overlapped(context);
    flush_batch(context);
    if (deferred_count_in_flight(context))
        wait_for_fence(context, *get_fence(work, work->fence_count - 1));
    context_leave(guard);
}

bool deferred_poll(struct context *context, uint64_t wait_number)
{
    while (context->deferred->last_retired < wait_number) {
        const struct fence *fence = get_fence(context->deferred, 0);
        CUresult state = driver.cuEventQuery(fence->event);

        if (state == CUDA_ERROR_NOT_READY)
            return false;
        retire_after(context,
                     state == CUDA_SUCCESS ? state : driver.cuEventSynchronize(fence->event),
                     fence->wait_number);
    }
    return true;
}

/* Returns whether it had to block. */
static bool retire_fence(struct context *context, struct fence fence)
{
    if (deferred_poll(context, fence.wait_number))
        return false;
    context->deferred->throttled_count++;
    wait_for_fence(context, fence);
    context->deferred->throttled_count--;
    return true;
}

/* A kernel's duration can jump with no change in its arguments. */
unsigned deferred_cap_limit(unsigned limit)
{
    bool is_capped = limit > MAX_IN_FLIGHT_BEFORE_STOP && hazard_is_set(HAZARD_STOP_SOURCE);

    return is_capped ? MAX_IN_FLIGHT_BEFORE_STOP : limit;
}

unsigned deferred_throttle(struct context *context, unsigned limit)
{
    struct deferred_work *work = context->deferred;

    /* Two fences in flight keep the GPU busy while we wait for the first. */
    if (work->last_added - work->last_fenced >= deferred_cap_limit(limit) / 2)
        record_fence(context);

    while (work->fence_count) {
        struct fence oldest = *get_fence(work, 0);
        bool is_over_limit = deferred_count_in_flight(context) > deferred_cap_limit(limit);

        if (!is_over_limit && work->fence_count < FENCE_COUNT &&
            this_thread.call_start_time - oldest.time < MAX_RUN_AHEAD_TIME)
            break;

        nanos wait_count = (nanos)(oldest.wait_number - work->last_retired);
        bool has_blocked = retire_fence(context, oldest);
        nanos duration = get_time() - oldest.time; /* those waits took no longer than this */

        if (is_over_limit && duration / wait_count * 2 * limit <= MAX_RUN_AHEAD_TIME)
            limit = scale_in_flight_limit(limit * 2, 0);
        else if (has_blocked)
            limit = scale_in_flight_limit(limit, duration);
    }
    return limit;
}
