#include "synchronize.h"

#include "base/hazards.h"
#include "estimate.h"
#include "forward.h"
#include "graph/batch.h"
#include "kernel/kernel_table.h"
#include "loader/host_code/host_code.h"
#include "memory/allocation_map.h"
#include "pool/pool.h"
#include "stats/recorder.h"
#include "stream/queue_depth.h"
#include "submit.h"
#include "sync/accounting.h"
#include "sync/application_threads.h"
#include "sync/deferred.h"
#include "sync/host_pause.h"
#include "sync/overlap.h"
#include "transfer/completion_buffer.h"
#include "transfer/redirect.h"

struct wait {
    struct api_call *call;
    struct context *context;
    bool is_implicit;
    bool precedes_other_stream; /* a copy is about to go to another stream */
    struct stream *target;      /* NULL for the context */
    struct stream *tail;        /* where a deferred wait would end; NULL if that has no work */
    struct stream *obstacle;    /* another stream that keeps the wait */
    CUfunction kernel;          /* that the wait trails */
    enum sync_reason reason;
};

static struct stream *find_tail(const struct context *context, struct stream *target)
{
    struct stream *stream = target ? target : stream_find(context, this_thread.last_stream);

    if (stream && stream_is_unsynchronized(stream))
        return stream;
    return target ? nullptr : TAILQ_LAST(&context->streams->unsynchronized, stream_list);
}

static struct wait begin_wait(struct api_call *call, struct stream *target, bool is_implicit)
{
    struct context *context = call->context;
    struct stream *tail = find_tail(context, target);

    COUNT_WITH_ALGORITHM(context->counters, waits_seen);
    context_note_use(context);
    return (struct wait){.call = call,
                         .context = context,
                         .is_implicit = is_implicit,
                         .target = target,
                         .tail = tail,
                         .kernel = tail ? tail->last_kernel : nullptr};
}

static void end_wait(const struct wait *wait, CUstream handle)
{
    struct span span = {.kind = SPAN_WAIT,
                        .start_time = this_thread.call_start_time,
                        .stream = handle,
                        .reason = wait->reason};

    if (recorder_needs_subject(wait->reason))
        span.subject = this_thread.algorithm ? recorder_get_algorithm_subject(this_thread.algorithm)
                                             : kernel_get_subject(wait->context, wait->kernel);
    span_end(&span);
}

static struct kernel_profile *get_profile(const struct wait *wait)
{
    return kernel_get_profile(wait->context, wait->kernel);
}

static enum policy_sync get_policy(const struct wait *wait)
{
    if (this_thread.algorithm)
        return this_thread.algorithm->sync;

    const struct kernel *kernel = kernel_find(wait->context, wait->kernel);

    return kernel ? kernel->sync : process.settings.sync;
}

static enum sync_reason find_stream_reason(const struct stream *stream, const struct stream *target)
{
    for (enum sync_reason reason = REASON_NONE + 1; reason < OPERATION_REASON_COUNT; reason++)
        if (stream_has_unsynchronized(stream, reason))
            return reason;

    if (stream_has_deep_queue(stream)) /* it would have to be ordered behind the deferred wait */
        return REASON_LONG;

    /* The fence has to cover the awaited work, and nothing else. */
    if (target ? streams_are_coupled(stream, target) : !stream_is_usable(stream))
        return REASON_STREAMS;
    return REASON_NONE;
}

/* Every unsynchronized stream counts, since events may chain its work to the target's. */
static enum sync_reason find_work_reason(struct wait *wait)
{
    enum sync_reason reason =
        wait->tail ? find_stream_reason(wait->tail, wait->target) : REASON_NONE;
    unsigned stream_count = 0;

    if (reason)
        return reason;
    FOR_EACH_UNSYNCHRONIZED (stream, wait->context) {
        reason = ++stream_count > MAX_JOINED_STREAMS ? REASON_STREAMS
                                                     : find_stream_reason(stream, wait->target);
        if (reason) {
            wait->obstacle = stream;
            break;
        }
    }
    return reason;
}

static enum sync_reason find_context_reason(const struct wait *wait)
{
    enum context_state state = context_get_state(wait->context);

    if (state != CONTEXT_ACTIVE)
        return state == CONTEXT_SUSPENDED ? REASON_SUSPENDED : REASON_DISABLED;
    if (process.capture_count)
        return REASON_CAPTURE;
    if (wait->context->has_unreleased_memory && !wait->is_implicit)
        return REASON_ASYNC_FREE;
    return context_is_contended(wait->context) ? REASON_CONTENDED : REASON_NONE;
}

static bool may_wait_for_other_thread(const struct context *context)
{
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (stream_may_spin(stream))
            return true;
    return process.settings.threads == THREADS_KEEP;
}

/* Returns REASON_NONE if the wait can be deferred. May release the lock. */
static enum sync_reason find_sync_reason(struct wait *wait)
{
    struct context *context = wait->context;
    enum sync_reason reason = find_context_reason(wait);

    assert_locked(context);
    streams_apply_escapes(context);
    if (!reason)
        reason = find_work_reason(wait);
    if (reason)
        return reason;
    if (!wait->tail && !deferred_is_observable(context))
        return REASON_IDLE;
    if (get_policy(wait) == SYNC_KEEP)
        return REASON_POLICY;
    if (hazard_get_reason() || !wait->tail)
        return hazard_get_reason();

    struct kernel_profile *profile = get_profile(wait);

    if (!profile->in_flight_limit)
        return REASON_LONG;
    if (profile_keeps_wait(profile))
        return REASON_OBSERVED;
    if (threads_keep_waits() && may_wait_for_other_thread(context))
        return REASON_APPLICATION_THREADS;
    if (host_code_is_checked())
        return REASON_NONE;

    /* A thread that holds the loader's lock may be waiting for ours. */
    context_release(context);

    bool is_checked = host_code_continue_scan();

    context_reacquire(context);
    wait->tail = find_tail(context, wait->target);
    return is_checked ? find_sync_reason(wait) : REASON_LIBC_BYPASS;
}

/* Behind a short kernel, the latency of the driver's wait is a fair part of the total. */
static bool suits_completion_buffer(const struct wait *wait)
{
    enum sync_reason reason = wait->reason;

    return (reason == REASON_HOST_WORK || reason == REASON_SHARED_WORK ||
            reason == REASON_MAY_TRAP || reason == REASON_OBSERVED ||
            reason == REASON_APPLICATION_THREADS || (reason && reason == hazard_get_reason())) &&
           wait->tail && wait->kernel && profile_is_short(get_profile(wait)) &&
           (batch_get_stream(wait->context) ||
            pause_is_within(wait->context, MAX_COMPLETION_DELAY)) &&
           get_policy(wait) != SYNC_KEEP;
}

static CUresult wait_in_driver(const struct wait *wait)
{
    struct snapshot snapshot = take_snapshot(wait->context, wait->target);
    CUresult result = wait->is_implicit ? synchronize_in_driver(wait->context, wait->target)
                                        : forward_call(wait->call);

    if (result == CUDA_SUCCESS)
        account_completion(wait->context, wait->target, snapshot);
    return result;
}

static CUresult wait_now(const struct wait *wait)
{
    struct context *context = wait->context;
    bool tries_completion_buffer = suits_completion_buffer(wait);

    pause_end_with_wait(context);
    flush_batch(context);

    CUresult result = tries_completion_buffer && completion_buffer_wait(context, wait->tail)
                          ? CUDA_SUCCESS
                          : wait_in_driver(wait);

    if (result != CUDA_SUCCESS)
        return result;
    if (wait->tail)
        profile_note_real_wait(get_profile(wait), get_time() - wait->tail->last_work_time);

    /* The program may have waited for that stream in a way that we do not track. */
    if (wait->obstacle && stream_is_unsynchronized(wait->obstacle))
        stream_poll(context, wait->obstacle);
    pool_evict_expired(context);
    return CUDA_SUCCESS;
}

static bool join_all_streams(struct context *context, struct stream *tail)
{
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (stream != tail && !join_streams(context, tail, stream))
            return false;
    streams_mark_synchronized(context, get_last_sequence(context));
    return true;
}

static bool defer_wait(const struct wait *wait)
{
    struct context *context = wait->context;

    if (!wait->tail)
        return true; /* all of its work is deferred already */
    if (!wait->target && !join_all_streams(context, wait->tail))
        return false;
    deferred_add(context, wait->tail, true);
    reach_note_deferred_wait();

    uint64_t in_flight_count = deferred_count_in_flight(context);
    unsigned limit = deferred_throttle(context, get_profile(wait)->in_flight_limit);

    get_profile(wait)->in_flight_limit = limit;
    if (deferred_count_in_flight(context) != in_flight_count)
        pause_restart(context);
    return true;
}

static void count_skipped_wait(struct context *context)
{
    COUNT_WITH_ALGORITHM(context->counters, waits_deferred);
    context->benefit_points += DEFERRED_WAIT_POINTS;
    context->gain_count++;
}

/* Chaining costs less, and loses nothing unless other work could run meanwhile. */
static bool needs_overlap(const struct wait *wait)
{
    const struct context *context = wait->context;

    return wait->precedes_other_stream || !stream_is_alone(context, wait->target) ||
           context_is_contended(context) ||
           (deferred_is_observable(context) && context->deferred->stream != wait->target) ||
           stream_has_unsynchronized(wait->target, REASON_HOST_COPY);
}

static void overlap_wait(const struct wait *wait)
{
    overlap_add_wait(wait->context, wait->target);
    reach_note_deferred_wait();
    overlap_throttle(wait->context, wait->kernel);
}

static bool try_overlap(const struct wait *wait)
{
    struct context *context = wait->context;

    if (!wait->target || !wait->tail || stream_is_legacy(wait->target) ||
        stream_has_unsynchronized(wait->target, REASON_HOST_COPY) || !needs_overlap(wait) ||
        get_policy(wait) == SYNC_KEEP || !overlap_begin_attempt(context))
        return false;
    if (!overlap_is_possible(context) || !overlap_suits_stream(context, wait->target, false)) {
        overlap_note_result(context, false);
        return false;
    }
    overlap_wait(wait);
    return true;
}

static CUresult defer_or_wait(struct wait *wait)
{
    struct context *context = wait->context;

    if (try_overlap(wait)) {
        count_skipped_wait(context);
        return CUDA_SUCCESS;
    }

    enum sync_reason reason = find_sync_reason(wait);

    if (reason == REASON_NONE && process.settings.mode == MODE_OBSERVE) {
        context->counters.waits_deferrable++;
        estimate_note_gain(wait->call, GAIN_DEFERRAL);
        return wait_now(wait);
    }
    if (reason == REASON_NONE && defer_wait(wait)) {
        count_skipped_wait(context);
        return CUDA_SUCCESS;
    }
    wait->reason = reason ? reason : REASON_STREAMS;
    context->counters.waits_kept[wait->reason]++;
    if (reason != REASON_IDLE)
        return wait_now(wait);

    /* An idle stream is left to the driver, unless that would wait for work of our own. */
    return wait->is_implicit || deferred_count_in_flight(context) ? CUDA_SUCCESS
                                                                  : forward_call(wait->call);
}

/* Like par_nosync, this keeps the wait for a result that is on its way to the host. The user does
 * not vouch for another process. */
static bool is_dropped(const struct wait *wait)
{
    if (!wait->tail || get_policy(wait) != SYNC_DROP || !context_may_optimize(wait->context) ||
        count_shared_device_allocations() ||
        any_stream_has_unsynchronized(wait->context, REASON_SHARED_WORK))
        return false;
    return wait->target ? !stream_has_unsynchronized(wait->target, REASON_HOST_COPY)
                        : !any_stream_has_unsynchronized(wait->context, REASON_HOST_COPY);
}

/* The free may lie behind a deferred wait on another stream. A free on another thread meanwhile
 * leaves its stream unsynchronized. */
static CUresult wait_and_release_memory(struct wait *wait)
{
    struct context *context = wait->context;

    drain_context(context);
    wait->tail = find_tail(context, wait->target);

    CUresult result = defer_or_wait(wait);

    if (result == CUDA_SUCCESS && !count_unsynchronized_streams(context) &&
        !deferred_is_observable(context))
        context->has_unreleased_memory = false;
    return result;
}

static CUresult synchronize(struct api_call *call, struct stream *stream, bool is_implicit)
{
    overlap_finish_uploads(call->context);

    CUstream handle = stream ? stream->handle : nullptr;
    struct wait wait = begin_wait(call, stream, is_implicit);
    CUresult result = CUDA_SUCCESS;

    if (!is_implicit && is_dropped(&wait))
        count_skipped_wait(call->context);
    else if (!is_implicit && call->context->has_unreleased_memory)
        result = wait_and_release_memory(&wait);
    else
        result = defer_or_wait(&wait);
    end_wait(&wait, handle);
    return result;
}

CUresult synchronize_implicitly(struct api_call *call, struct stream *stream)
{
    return synchronize(call, stream, true);
}

CUresult synchronize_before_copy(struct api_call *call, struct stream *stream)
{
    CUstream handle = stream->handle;
    struct wait wait = begin_wait(call, stream, true);

    wait.precedes_other_stream = true;

    CUresult result = defer_or_wait(&wait);

    end_wait(&wait, handle);
    return result;
}

void order_later_work(struct api_call *call, struct stream *stream)
{
    struct wait wait = {
        .context = call->context, .target = stream, .tail = stream, .kernel = stream->last_kernel};

    if (!get_profile(&wait)->in_flight_limit)
        get_profile(&wait)->in_flight_limit = MOVED_COPY_IN_FLIGHT_WAITS;
    if (needs_overlap(&wait))
        overlap_wait(&wait);
    else
        defer_wait(&wait);
}

static struct stream *track_awaited_stream(struct api_call *call)
{
    struct stream *stream = track_stream(call, call_get_stream(call));

    if (stream)
        redirect_order_wait(call->context, stream);
    return stream;
}

CUresult synchronize_stream(struct api_call *call)
{
    struct stream *stream = track_awaited_stream(call);

    if (!stream)
        return drain_and_forward(call);
    if (!stream_is_legacy(stream))
        this_thread.last_stream = stream->handle;
    return synchronize(call, stream, false);
}

CUresult query_stream(struct api_call *call)
{
    if (!track_awaited_stream(call))
        return drain_and_forward(call);
    drain_context(call->context);
    return forward_call(call);
}

CUresult synchronize_context(struct api_call *call, CUcontext handle)
{
    if (!call->context || !process_is_active() || (handle && handle != call->context->handle))
        return drain_and_forward(call);
    return synchronize(call, nullptr, false);
}
