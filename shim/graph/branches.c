#include "branches.h"

#include "base/hazards.h"
#include "driver/api.h"

/* Other streams will wait for the graph, so nothing ahead of it may wait for them. */
bool branches_are_allowed(struct context *context, const struct stream *stream)
{
    struct branch_order *order = context->branches;

    return !backoff_is_active(&order->backoff, order->attempt_count++) &&
           context_may_optimize(context) && stream_is_alone(context, stream) &&
           !stream_may_stall(stream) && !context_has_threads_in_driver(context) &&
           !context->shares_device && !hazard_is_set(HAZARD_PEER_ACCESS) &&
           (order->end_event || driver_create_event(&order->end_event));
}

/* An earlier graph on another stream is ahead of this one. */
void branches_note_launch(struct context *context, struct stream *stream)
{
    struct branch_order *order = context->branches;

    order->stream = stream;
    stream->ordered_branches = ++order->launch_count;
    stream->queue_depth++;
    context->counters.branched_graphs_launched++;
    if (driver.cuEventRecord(order->end_event, stream->handle) != CUDA_SUCCESS)
        driver.cuStreamSynchronize(stream->handle);
}

CUevent branches_take_event(struct context *context, struct stream *stream)
{
    struct branch_order *order = context->branches;

    if (!order->stream || stream->ordered_branches == order->launch_count)
        return nullptr;
    stream->ordered_branches = order->launch_count;
    if (stream_has_uncovered_work(order->stream) && !streams_are_coupled(stream, order->stream))
        backoff_note_failure(&order->backoff, BRANCH_BACKOFF, order->attempt_count);
    return order->end_event;
}

CUresult branches_drain(struct context *context)
{
    struct branch_order *order = context->branches;

    if (!order->stream)
        return CUDA_SUCCESS;
    order->stream = nullptr;
    return driver.cuEventSynchronize(order->end_event);
}
