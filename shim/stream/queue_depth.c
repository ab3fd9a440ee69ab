#include "queue_depth.h"

#include "driver/api.h"

static void send_probe(struct context *context, struct stream *stream)
{
    struct queue_probe *probe = context->queue_probe;

    if (!probe->event && !driver_create_event(&probe->event))
        return;

    CUevent event = probe->event;
    CUstream handle = stream->handle;

    probe->stream = stream;
    probe->is_being_recorded = true;
    stream->probed_depth = stream->queue_depth;
    context_release(context);

    CUresult result = driver.cuEventRecord(event, handle);

    context_reacquire(context);
    probe->is_being_recorded = false;
    if (result != CUDA_SUCCESS)
        stream->probed_depth = 0;
}

static bool is_probe_in_flight(const struct queue_probe *probe)
{
    return probe->stream && probe->stream->probed_depth;
}

static void collect_probe(const struct queue_probe *probe)
{
    if (driver.cuEventQuery(probe->event) != CUDA_SUCCESS)
        return;
    probe->stream->queue_depth -= probe->stream->probed_depth;
    probe->stream->probed_depth = 0;
}

void queue_depth_update(struct context *context, struct stream *stream)
{
    const struct queue_probe *probe = context->queue_probe;

    if (stream->queue_depth < stream->probed_depth + QUEUE_PROBE_PERIOD ||
        probe->is_being_recorded || !context_may_optimize(context) ||
        !streams_may_be_queried(context))
        return;
    if (is_probe_in_flight(probe))
        collect_probe(probe);
    if (stream->queue_depth >= QUEUE_PROBE_PERIOD && !is_probe_in_flight(probe))
        send_probe(context, stream);
}
