#include "streams.h"

#include "cross_context.h"
#include "drain.h"
#include "driver/api.h"
#include "driver/context_table.h"
#include "forward.h"
#include "graph/graph_cache.h"
#include "stream/event_table.h"
#include "submit.h"
#include "sync/deferred.h"
#include "transfer/numbered_streams.h"
#include "transfer/redirect.h"

CUresult create_stream(struct api_call *call, const CUstream *handle, unsigned flags)
{
    CUresult result = forward_call(call);

    if (result == CUDA_SUCCESS && call->context && process_is_active()) {
        stream_add(call->context, *handle, flags);
        numbered_streams_note_creation(*handle);
    }
    return result;
}

static void remove_stream(struct context *context, struct stream *stream)
{
    redirect_note_stream_removal(context, stream);
    stream_remove(context, stream);
}

static void remove_created_stream(struct context *context, struct stream *stream)
{
    struct context_guard guard = context_enter(context);

    if (stream->awaited.wait_count)
        deferred_chain_overlapped(context);
    flush_batch(context);
    if (stream->is_passed_through) { /* a handle that the driver can reuse must leave the caches */
        context_renew_pass_through_epoch(context);
        stream_add_untracked_work(context, stream);
    }
    if (stream_is_unsynchronized(stream))
        stream_poll(context, stream);
    remove_stream(context, stream);
    context_leave(guard);
}

struct destruction {
    CUstream handle;
    bool is_postponed;
};

static void remove_or_postpone(struct context *context, void *argument)
{
    struct destruction *destruction = argument;
    struct stream *stream = stream_find(context, destruction->handle);

    if (stream && stream->borrow_count)
        destruction->is_postponed = stream->is_destroyed = true;
    else if (stream)
        remove_created_stream(context, stream);
}

CUresult destroy_stream(struct api_call *call, CUstream handle)
{
    struct destruction destruction = {.handle = handle};

    numbered_streams_note_destruction(handle);
    if (handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD)
        return forward_call(call);
    if (call->context && stream_find(call->context, handle))
        remove_or_postpone(call->context, &destruction);
    else
        visit_other_contexts(call->context, nullptr, remove_or_postpone, &destruction);
    return destruction.is_postponed ? CUDA_SUCCESS : forward_call(call);
}

void borrow_stream(struct stream *stream)
{
    stream->borrow_count++;
}

void return_stream(struct context *context, struct stream *stream)
{
    CUstream handle = stream->handle;

    if (--stream->borrow_count || !stream->is_destroyed)
        return;
    remove_created_stream(context, stream);
    driver.cuStreamDestroy(handle);
}

/* This makes no driver call, since the thread's own driver state may be gone already. */
void remove_per_thread_streams(void)
{
    FOR_EACH_CONTEXT (context) {
        context_lock(context);

        struct stream *stream = stream_find(context, CU_STREAM_PER_THREAD);

        if (stream)
            remove_stream(context, stream);
        context_unlock(context);
    }
}

static void note_attributes(struct context *context, void *handle)
{
    struct stream *stream = stream_find(context, handle);

    if (stream)
        stream->has_attributes = true;
}

CUresult set_stream_attributes(struct api_call *call)
{
    CUstream handle = call_get_stream(call);

    if (track_stream(call, handle))
        note_attributes(call->context, handle);
    else
        visit_other_contexts(call->context, nullptr, note_attributes, handle);
    return drain_and_forward(call);
}

CUresult create_event(struct api_call *call, const CUevent *event, unsigned flags)
{
    CUresult result = forward_call(call);

    /* Another process may record such an event or wait for it, so it stays unknown. */
    if (result == CUDA_SUCCESS && call->context && !(flags & CU_EVENT_INTERPROCESS))
        event_add(call->context, *event,
                  flags & CU_EVENT_DISABLE_TIMING ? EVENT_UNTIMED : EVENT_TIMED);
    return result;
}

static enum event_kind get_local_event_kind(const struct api_call *call, CUevent event)
{
    return call->context ? event_get_kind(call->context, event) : EVENT_UNKNOWN;
}

static void remove_event(struct context *context, void *event)
{
    event_remove(context, event);
}

CUresult destroy_event(struct api_call *call, CUevent event)
{
    if (get_local_event_kind(call, event) != EVENT_UNKNOWN)
        event_remove(call->context, event);
    else
        visit_other_contexts(call->context, nullptr, remove_event, event);
    return forward_call(call);
}

static enum sync_reason get_event_reason(enum event_kind kind)
{
    return kind == EVENT_UNKNOWN ? REASON_SHARED_WORK : REASON_NONE;
}

CUresult record_event(struct api_call *call, CUevent event)
{
    enum event_kind kind = get_local_event_kind(call, event);

    if (kind != EVENT_UNTIMED)
        drain_observable_waits(call->context);
    return submit_work(call, get_event_reason(kind));
}

/* The work before another context's event may reach the host, print or trap. */
CUresult order_behind_event(struct api_call *call, CUevent event)
{
    enum event_kind kind = get_local_event_kind(call, event);

    if (has_several_contexts() && kind == EVENT_UNKNOWN)
        return submit_across_contexts(call, call_get_stream(call));
    return submit_work(call, get_event_reason(kind));
}

CUresult observe_event(struct api_call *call, CUevent event)
{
    if (get_local_event_kind(call, event) == EVENT_UNKNOWN)
        return drain_and_forward(call);
    drain_observable_waits(call->context);
    return forward_call(call);
}

/* Our graphs go now, since destroying one later would invalidate the capture. */
static void prepare_for_capture(struct context *context, void *)
{
    quiesce_context(context);
    graph_cache_wait_for_build(context);
    graph_cache_clear(context);
}

static void count_capture_end(void)
{
    unsigned count = process.capture_count;

    while (count && !atomic_compare_exchange_weak(&process.capture_count, &count, count - 1))
        continue;
}

/* The count goes up first, so that no thread defers a wait while this one drains. */
CUresult begin_capture(struct api_call *call)
{
    process.capture_count++;
    visit_all_contexts(call->context, prepare_for_capture, nullptr);

    CUresult result = forward_call(call);

    if (result != CUDA_SUCCESS)
        count_capture_end();
    return result;
}

static bool is_capturing(CUstream handle)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;

    driver.cuStreamIsCapturing(handle, &status);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

/* Some errors end the capture and some do not. */
CUresult end_capture(struct api_call *call)
{
    CUstream handle = call_get_stream(call);
    bool was_capturing = is_capturing(handle);
    CUresult result = forward_call(call);

    if (was_capturing && !is_capturing(handle))
        count_capture_end();
    return result;
}
