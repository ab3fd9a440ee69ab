#include "copy_routing.h"

#include "memory/pointer_scan.h"
#include "stats/algorithms.h"
#include "streams.h"
#include "submit.h"
#include "sync/overlap.h"
#include "synchronize.h"
#include "transfer/pipeline.h"

/* The largest pageable upload that the driver stages without waiting for the stream. */
#define MAX_STAGED_UPLOAD KIB(64)

static struct stream *find_last_blocking_stream(const struct context *context)
{
    struct stream *last = stream_find(context, this_thread.last_stream);

    return last && last->is_blocking ? last : nullptr;
}

bool routing_applies_to(const struct api_call *call, const struct stream *stream)
{
    struct policy_copy_stream choice =
        this_thread.algorithm ? this_thread.algorithm->copy_stream : process.settings.copy_stream;

    return stream_is_legacy(stream) && call->async_target && choice.kind == COPY_AUTO &&
           (get_last_coupled_work(call->context, stream) ||
            find_last_blocking_stream(call->context)) &&
           overlap_begin_attempt(call->context);
}

/* The copy's producer, or an earlier consumer, is ordered with it at no cost. In a program that
 * stays on one stream, the copy joins its batch. Any other stream would delay it. Returns NULL if
 * there is no stream. */
static struct stream *choose_stream(struct context *context, const struct footprint *footprint)
{
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (stream->is_blocking && stream_is_usable(stream) &&
            stream_conflicts_with(stream, footprint))
            return stream;

    struct stream *last = find_last_blocking_stream(context);

    return last && last == context->overlap->previous_stream && stream_is_alone(context, last)
               ? last
               : stream_get_private(context);
}

static bool precedes_copy(const struct stream *stream)
{
    return stream->is_blocking || stream_is_legacy(stream);
}

/* Work that other threads submit after `sequence` has no order with the copy. */
static struct stream *find_uncovered_stream(const struct context *context,
                                            const struct stream *target, uint64_t sequence)
{
    /* The async form may read its source at once, before such work has written it. */
    if (target && (stream_has_unsynchronized(target, REASON_HOST_WORK) ||
                   stream_has_unsynchronized(target, REASON_HOST_COPY)))
        target = nullptr;
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (stream != target && precedes_copy(stream) && stream_has_uncovered_work(stream) &&
            stream_get_covered_work(stream) < sequence)
            return stream;
    return nullptr;
}

/* A copy that blocks would wait for this work itself, so the waits may be real. */
static struct stream *wait_for_other_streams(struct api_call *call,
                                             const struct footprint *footprint)
{
    struct context *context = call->context;
    uint64_t sequence = get_last_sequence(context);

    overlap_finish_uploads(context);
    for (unsigned count = 0; count <= MAX_OVERLAPPED_STREAMS; count++) {
        struct stream *target = choose_stream(context, footprint);
        struct stream *other = find_uncovered_stream(context, target, sequence);

        if (!other)
            return target;
        if (!stream_is_usable(other))
            break;
        borrow_stream(other);

        CUresult result = synchronize_before_copy(call, other);

        return_stream(context, other);
        if (result != CUDA_SUCCESS)
            break;
    }
    return nullptr;
}

static struct stream *overlap_other_streams(struct context *context,
                                            const struct footprint *footprint)
{
    struct stream *target =
        overlap_is_possible(context) ? choose_stream(context, footprint) : nullptr;

    if (!target || !overlap_suits_stream(context, target, true))
        return nullptr;
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (stream != target && precedes_copy(stream) &&
            !overlap_suits_stream(context, stream, true))
            return nullptr;
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (stream != target && precedes_copy(stream))
            overlap_add_wait(context, stream);
    return target;
}

/* The driver's async form is then done with the memory when it returns. */
static bool is_staged_by_driver(const struct endpoint *host)
{
    return host->side == SIDE_HOST && !host->allocation.size && !has_pageable_access();
}

bool routing_begin(struct api_call *call, const struct copy *copy, struct operation *operation)
{
    struct context *context = call->context;
    bool is_blocking = operation->blocks_host || is_staged_by_driver(&copy->to);
    bool is_staged = is_staged_by_driver(&copy->from) && copy->request->size <= MAX_STAGED_UPLOAD;
    struct stream *target = nullptr;

    if (operation->footprint && is_blocking)
        target = wait_for_other_streams(call, operation->footprint);
    else if (operation->footprint && !operation->writes_host &&
             copy->request->size <= MAX_BUFFERED_COPY)
        target = overlap_other_streams(context, operation->footprint);
    context->overlap->previous_stream = find_last_blocking_stream(context);
    if (!target || !context_may_optimize(context) || context->pipeline->copying_stream) {
        overlap_note_result(context, false);
        return false;
    }
    borrow_stream(target);
    operation->stream = target;
    operation->is_moved = true;
    operation->blocks_host = is_blocking;
    operation->synchronizes = is_blocking && !is_staged;
    if (is_blocking || is_staged)
        operation->reason = REASON_NONE;
    return true;
}

bool routing_end(struct api_call *call, const struct operation *operation, CUresult *result)
{
    struct context *context = call->context;
    struct stream *stream = operation->stream;
    bool is_moved = *result == CUDA_SUCCESS;

    if (is_moved)
        count_moved_copy(call, stream);
    if (is_moved && stream_has_uncovered_work(stream) && !operation->synchronizes) {
        if (operation->blocks_host)
            *result = synchronize_implicitly(call, stream);
        else
            order_later_work(call, stream);
    }
    overlap_note_result(context, is_moved && !context_is_drained(context));
    return_stream(context, stream);
    return is_moved;
}
