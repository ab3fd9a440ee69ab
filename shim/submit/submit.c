#include "submit.h"

#include "cross_context.h"
#include "drain.h"
#include "driver/context_table.h"
#include "estimate.h"
#include "forward.h"
#include "kernel/kernel_table.h"
#include "stream/queue_depth.h"
#include "sync/accounting.h"
#include "sync/deferred.h"
#include "sync/host_pause.h"
#include "sync/overlap.h"
#include "sync/scheduler.h"
#include "transfer/bounce.h"
#include "transfer/pipeline.h"
#include "transfer/redirect.h"

struct stream *track_stream(struct api_call *call, CUstream handle)
{
    if (!call->context || !process_is_active())
        return nullptr;
    context_note_use(call->context);
    return stream_get(call->context, handle);
}

struct stream *track_stream_for_work(struct api_call *call, CUstream handle)
{
    struct stream *stream = track_stream(call, handle);

    if (stream) {
        drain_device_neighbors(call->context);
        pipeline_wait_for_copy(call->context, stream);
    }
    return stream;
}

static CUresult forward_redirected(struct api_call *call, const struct operation *operation)
{
    bool may_contend = process.redirects_copies || context_is_contended(call->context);

    if (operation->synchronizes && may_contend &&
        bounce_prepare(call->context, &operation->transfer))
        return bounce_download(call->context, &operation->transfer, operation->stream->handle);
    return call_driver_on_stream(call, operation->stream->handle, operation->synchronizes);
}

static CUresult forward_operation(struct api_call *call, const struct operation *operation)
{
    struct context *context = call->context;
    struct stream *stream = operation->stream;

    flush_batch(context);
    deferred_order_stream(context, stream);

    CUfunction trailed_kernel = stream_is_unsynchronized(stream) ? stream->last_kernel : nullptr;

    /* For another thread's idle check, and its waits. */
    stream_add_bounded_work(context, stream, REASON_NONE, operation->footprint);
    stream->queue_depth++;

    struct snapshot snapshot = take_snapshot(context, stream);
    bool is_pipelined = pipeline_suits(&operation->transfer) &&
                        pipeline_copy(context, &operation->transfer, stream);
    CUresult result = CUDA_SUCCESS;

    if (!is_pipelined)
        result = operation->is_moved ? forward_redirected(call, operation) : forward_call(call);
    if (result != CUDA_SUCCESS)
        return result;
    if (!operation->synchronizes && !is_pipelined) {
        account_operation(context, operation);
        return result;
    }
    if (trailed_kernel)
        profile_note_real_wait(kernel_get_profile(context, trailed_kernel),
                               get_time() - stream->last_work_time);
    account_completion(context, stream, snapshot);
    return result;
}

void count_moved_copy(struct api_call *call, const struct stream *stream)
{
    COUNT_WITH_ALGORITHM(call->context->counters, copies_redirected);
    call->span.stream = stream->handle;
    call->span.is_redirected = true;
}

static bool try_redirect(struct api_call *call, const struct operation *operation)
{
    struct context *context = call->context;
    struct operation redirected = *operation;
    uint64_t earlier_sequence = get_last_sequence(context);
    struct stream *joined = nullptr;

    redirected.stream = redirect_prepare(context, operation, &joined);
    redirected.is_moved = true;
    redirected.synchronizes = operation->blocks_host;

    /* The async form refuses a few copies that the blocking one accepts. */
    if (!redirected.stream || forward_operation(call, &redirected) != CUDA_SUCCESS)
        return false;
    if (!redirected.synchronizes)
        redirect_note_copy(context, &redirected, operation->stream);
    else if (joined) /* or every later copy would join it again */
        stream_mark_synchronized(context, joined, earlier_sequence);
    count_moved_copy(call, redirected.stream);
    context->gain_count++;
    return true;
}

void prepare_operation(struct context *context, const struct operation *operation)
{
    /* Draining later could print the kernel's text ahead of the host's. */
    if (operation->reason == REASON_PRINTING)
        drain_context(context);
    redirect_order_operation(context, operation);
    overlap_order_operation(context, operation);
}

CUresult submit_operation(struct api_call *call, const struct operation *operation)
{
    struct context *context = call->context;
    CUresult result = CUDA_SUCCESS;

    assert_locked(context);
    pause_end(context);
    if (redirect_applies_to(context, operation)) {
        if (try_redirect(call, operation))
            return result;
    } else if (!operation->is_moved) {
        this_thread.last_stream = operation->stream->handle;
    }

    prepare_operation(context, operation);
    if (operation->node)
        estimate_note_gain(call, GAIN_BATCH);
    if (operation->node && scheduler_try_enqueue(context, operation->stream, operation->node))
        account_operation(context, operation);
    else
        result = forward_operation(call, operation);
    if (result == CUDA_SUCCESS)
        queue_depth_update(context, operation->stream);
    return result;
}

CUresult submit_work(struct api_call *call, enum sync_reason reason)
{
    CUstream handle = call_get_stream(call);
    struct operation operation = {.stream = track_stream_for_work(call, handle), .reason = reason};

    access_set_fill(&operation.accesses);
    return operation.stream ? submit_operation(call, &operation)
                            : submit_across_contexts(call, handle);
}

CUresult submit_opaque_work(struct api_call *call, enum sync_reason reason)
{
    CUresult result = has_several_contexts() ? submit_across_contexts(call, call_get_stream(call))
                                             : submit_work(call, reason);

    reach_note_upload(nullptr, 0, true);
    return result;
}
