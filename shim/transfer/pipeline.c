#include "pipeline.h"

#include "base/background.h"
#include "copy_workers.h"
#include "driver/api.h"
#include "stream/idle.h"

bool pipeline_suits(const struct transfer *transfer)
{
    return process.settings.pipeline && transfer->size >= MIN_MEDIUM_COPY;
}

void pipeline_wait_for_copy(struct context *context, const struct stream *stream)
{
    struct pipeline *pipeline = context->pipeline;

    while (pipeline->copying_stream && (!stream || pipeline->copying_stream == stream ||
                                        streams_are_coupled(pipeline->copying_stream, stream))) {
        unsigned finished_count = pipeline->finished_count;

        context_release(context);
        futex_wait(&pipeline->finished_count, finished_count, 0);
        context_reacquire(context);
    }
}

void pipeline_reset(struct context *context)
{
    struct pipeline *pipeline = context->pipeline;

    pipeline->small = (struct lazy_ring){.ring.slots = pipeline->small.ring.slots};
    pipeline->large = (struct lazy_ring){.ring.slots = pipeline->large.ring.slots};
    memset(pipeline->choices, 0, sizeof pipeline->choices);
}

static bool is_medium(const struct transfer *transfer)
{
    return transfer->size < MIN_PIPELINED_COPY;
}

static struct method_choice *get_choice(struct pipeline *pipeline, const struct transfer *transfer)
{
    auto choices = &pipeline->choices[transfer->direction][__builtin_clzll(transfer->size)];

    return transfer->width ? &choices->pitched : &choices->linear;
}

/* Returns NULL until the copies of that ring's sizes would have paid for it. */
static struct lazy_ring *open_ring(struct pipeline *pipeline, const struct transfer *transfer)
{
    struct lazy_ring *lazy = is_medium(transfer) ? &pipeline->small : &pipeline->large;
    size_t slot_size = is_medium(transfer) ? SMALL_SLOT_BYTES : PIPELINE_SLOT_BYTES;
    int64_t cost = is_medium(transfer) ? SMALL_RING_COST_BYTES : PIPELINE_COST_BYTES;
    int64_t size = (int64_t)transfer->size;

    /* This copy's saving is certain, so it counts twice. */
    if (resource_is_due(&lazy->resource, size, cost - size))
        resource_set_result(&lazy->resource,
                            copy_workers_start() && staging_ring_create(&lazy->ring, slot_size));
    return resource_is_ready(&lazy->resource) ? lazy : nullptr;
}

static bool pin_ring(struct context *context, struct lazy_ring *lazy)
{
    if (!wait_until_idle(context))
        return false;
    lazy->is_pinned = staging_ring_pin(&lazy->ring);
    resource_set_result(&lazy->resource, lazy->is_pinned);
    return lazy->is_pinned;
}

/* Earlier work may yet write the source. The event makes an idle stream follow the legacy one. */
static bool wait_for_earlier_work(struct context *context, CUevent event, CUstream stream)
{
    context_release(context);

    bool has_finished = driver.cuEventRecord(event, stream) == CUDA_SUCCESS &&
                        driver.cuStreamSynchronize(stream) == CUDA_SUCCESS;

    context_reacquire(context);
    return has_finished;
}

/* The copy itself has taken one sequence number. */
static bool follows_work(const struct context *context, const struct transfer *transfer)
{
    return !transfer->is_context_idle || get_last_sequence(context) != transfer->sequence + 1;
}

static bool copy_through_ring(struct context *context, const struct staging_ring *ring,
                              const struct transfer *transfer, const struct stream *stream)
{
    struct pipeline *pipeline = context->pipeline;
    CUstream handle = stream->handle;

    /* The driver would have queued its copy behind the earlier work, with no wait in between. */
    nanos start_time = get_time() - (follows_work(context, transfer) ? PIPELINE_WAIT_TIME : 0);

    pipeline->copying_stream = stream;
    context_release(context);

    bool is_copied = staging_ring_copy(ring, transfer, handle);

    context_reacquire(context);
    pipeline->copying_stream = nullptr;
    pipeline->finished_count++;
    futex_wake_all(&pipeline->finished_count);
    if (is_copied)
        choice_note_duration(get_choice(pipeline, transfer), METHOD_PIPELINE, transfer->size,
                             get_time() - start_time);
    return is_copied;
}

/* Only on a stream that is still idle, so that pipeline_wait_for_copy is sure to return. */
static bool copy_on_idle_stream(struct context *context, struct lazy_ring *lazy,
                                enum copy_method method, const struct transfer *transfer,
                                const struct stream *stream)
{
    uint64_t sequence = get_last_sequence(context);

    if ((follows_work(context, transfer) &&
         !wait_for_earlier_work(context, lazy->ring.slot_events[0], stream->handle)) ||
        get_last_sequence(context) != sequence || context_has_threads_in_driver(context) ||
        !context_may_optimize(context))
        return false;
    if (method == METHOD_TIMED_DRIVER) {
        context->pipeline->timed_thread = &this_thread;
        context->pipeline->timed_start = get_time();
        return false;
    }
    if (lazy->is_pinned || pin_ring(context, lazy))
        return copy_through_ring(context, &lazy->ring, transfer, stream);

    /* Beside a stream that stays busy, each medium copy would pay for a futile attempt. */
    if (is_medium(transfer))
        choice_note_duration(get_choice(context->pipeline, transfer), method, 0, 0);
    return false;
}

/* A medium copy gains less than other threads lose by waiting for it. */
static bool may_delay_other_threads(const struct context *context, const struct transfer *transfer)
{
    return is_medium(transfer) ? context_is_contended(context)
                               : context_has_threads_in_driver(context);
}

bool pipeline_copy(struct context *context, const struct transfer *transfer,
                   const struct stream *stream)
{
    struct pipeline *pipeline = context->pipeline;

    if (!context_may_optimize(context) || may_delay_other_threads(context, transfer) ||
        pipeline->is_busy)
        return false;

    struct lazy_ring *lazy = open_ring(pipeline, transfer);
    enum copy_method method =
        lazy ? choice_get_method(get_choice(pipeline, transfer)) : METHOD_DRIVER;

    /* Another thread may begin a capture meanwhile, which our waits must not invalidate. */
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;

    if (method == METHOD_DRIVER || driver.cuThreadExchangeStreamCaptureMode(&mode) != CUDA_SUCCESS)
        return false;
    pipeline->is_busy = true;

    bool is_copied = copy_on_idle_stream(context, lazy, method, transfer, stream);

    pipeline->is_busy = false;
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    context->counters.copies_pipelined += is_copied;
    context->benefit_points += is_copied ? PIPELINED_COPY_POINTS : 0;
    return is_copied;
}

void pipeline_note_result(struct context *context, const struct transfer *transfer, CUresult result)
{
    struct pipeline *pipeline = context->pipeline;

    if (pipeline->timed_thread != &this_thread)
        return;
    pipeline->timed_thread = nullptr;
    if (result == CUDA_SUCCESS && pipeline_suits(transfer))
        choice_note_duration(get_choice(pipeline, transfer), METHOD_TIMED_DRIVER, transfer->size,
                             get_time() - pipeline->timed_start);
}
