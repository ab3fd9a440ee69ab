#include "overlap.h"

#include "application_threads.h"
#include "base/hazards.h"
#include "driver/api.h"
#include "kernel/kernel_table.h"
#include "loader/host_code/host_code.h"
#include "stream/queue_depth.h"

bool overlap_begin_attempt(struct context *context)
{
    struct overlap *overlap = context->overlap;

    return context_may_optimize(context) && !process.redirects_copies && !context->shares_device &&
           !backoff_is_active(&overlap->backoff, overlap->attempt_count++);
}

static void add_score(struct overlap *overlap, int points)
{
    overlap->score += points;
    if (overlap->score >= FIRST_OVERLAP_SCORE) {
        overlap->score = FIRST_OVERLAP_SCORE;
        backoff_reset(&overlap->backoff);
    } else if (overlap->score < -FIRST_OVERLAP_SCORE) {
        overlap->score = 0;
        backoff_note_failure(&overlap->backoff, OVERLAP_BACKOFF, overlap->attempt_count);
    }
}

void overlap_note_result(struct context *context, bool has_gained)
{
    add_score(context->overlap, has_gained ? 1 : -1);
}

static bool process_may_defer(void)
{
    return process.settings.overlap && !hazard_get_reason() && host_code_is_checked() &&
           !(process.settings.threads == THREADS_KEEP && threads_keep_waits());
}

/* Work without a footprint could observe that later work overtakes the awaited work. */
bool overlap_is_possible(struct context *context)
{
    streams_apply_escapes(context);
    if (!process_may_defer() || context->has_unreleased_memory ||
        count_unsynchronized_streams(context) > MAX_OVERLAPPED_STREAMS)
        return false;
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (!stream_is_bounded(stream) || stream_is_legacy(stream))
            return false;
    return stream_get_private(context);
}

static bool has_sync_reason(const struct stream *stream, bool allows_uploads)
{
    for (enum sync_reason reason = REASON_NONE + 1; reason < OPERATION_REASON_COUNT; reason++)
        if (stream_has_unsynchronized(stream, reason) &&
            !(reason == REASON_HOST_COPY && allows_uploads))
            return true;
    return stream->last_download > stream->synchronized_work;
}

bool overlap_suits_stream(struct context *context, struct stream *stream, bool allows_uploads)
{
    struct kernel_profile *profile = kernel_get_profile(context, stream->last_kernel);
    const struct kernel *kernel = kernel_find(context, stream->last_kernel);

    if (!stream_is_usable(stream) || stream_has_deep_queue(stream) ||
        has_sync_reason(stream, allows_uploads) ||
        (kernel ? kernel->sync : process.settings.sync) == SYNC_KEEP)
        return false;
    if (stream_has_uncovered_work(stream) &&
        (!profile->in_flight_limit || profile_keeps_wait(profile)))
        return false;
    return stream->fence || driver_create_event(&stream->fence);
}

void overlap_add_wait(struct context *context, struct stream *stream)
{
    if (!stream_has_uncovered_work(stream))
        return;
    context->overlap->has_upload |= stream_has_unsynchronized(stream, REASON_HOST_COPY);
    deferred_add_overlapped(context, stream);
    context->counters.waits_overlapped++;
}

static void chain_waits(struct context *context)
{
    deferred_chain_overlapped(context);
    add_score(context->overlap, -CHAIN_PENALTY);
}

void overlap_throttle(struct context *context, CUfunction kernel)
{
    unsigned limit = kernel_get_profile(context, kernel)->in_flight_limit, wait_count = 0;

    FOR_EACH_UNSYNCHRONIZED (stream, context)
        wait_count += stream->awaited.wait_count;
    if (!wait_count || wait_count < deferred_cap_limit(limit) / 2)
        return;
    chain_waits(context);
    limit = deferred_throttle(context, limit);
    kernel_get_profile(context, kernel)->in_flight_limit = limit;
}

bool stream_conflicts_with(const struct stream *stream, const struct footprint *footprint)
{
    return !stream_is_bounded(stream) || footprints_conflict(&stream->footprint, footprint);
}

/* Work that races with the operation could take its writes as a sign that the awaited work has
 * finished. So could the host, with the bytes of a download. */
static bool may_overtake(const struct context *context, const struct operation *operation)
{
    if (!operation->footprint || stream_is_legacy(operation->stream) ||
        (operation->writes_host && context->overlap->has_upload))
        return false;
    FOR_EACH_UNSYNCHRONIZED (other, context)
        if (other != operation->stream && stream_has_uncovered_work(other) &&
            stream_conflicts_with(other, operation->footprint))
            return false;
    return true;
}

void overlap_order_operation(struct context *context, const struct operation *operation)
{
    bool has_overtaken = false;

    if (!context->streams->awaited_count)
        return;
    if (!may_overtake(context, operation)) {
        chain_waits(context);
        return;
    }
    if (!operation->node) /* else the scheduler does, unless it buffers the node */
        deferred_fence_stream(context, operation->stream);
    FOR_EACH_UNSYNCHRONIZED (other, context) {
        if (other == operation->stream || !other->awaited.wait_count)
            continue;
        if (stream_conflicts_with(other, operation->footprint))
            deferred_follow_stream(context, operation->stream, other);
        else
            has_overtaken = true;
    }
    add_score(context->overlap, has_overtaken);
}

void overlap_finish_uploads(struct context *context)
{
    if (!context->overlap->has_upload)
        return;
    if (context->streams->awaited_count)
        chain_waits(context);
    drain_context(context);
    if (!deferred_is_observable(context))
        context->overlap->has_upload = false;
}
