#include "benefit.h"

#include "pool/pool.h"
#include "stream/stream_table.h"
#include "submit/drain.h"
#include "sync/application_threads.h"

/* Threads that share a context gain only from the pool and from redirected copies. Without those,
 * waiting for our lock makes them slower. */
static bool is_lock_a_bottleneck(struct context *context)
{
    struct benefit_monitor *monitor = context->monitor;

    if (context->collision_count - monitor->collision_count < COLLISION_WINDOW_COUNT)
        return false;

    bool is_bottleneck =
        this_thread.call_start_time - monitor->collision_time < COLLISION_WINDOW_TIME &&
        context->gain_count - monitor->gain_count < MIN_GAINS_PER_WINDOW;

    monitor->collision_count = context->collision_count;
    monitor->gain_count = context->gain_count;
    monitor->collision_time = this_thread.call_start_time;
    return is_bottleneck;
}

static bool policy_needs_tracking(void)
{
    const struct settings *settings = &process.settings;

    return settings->mode != MODE_ON || !settings->batch || settings->sync != SYNC_DEFER ||
           process.redirects_copies;
}

/* A host that pauses between launches, as in Python frameworks, may leave nothing to batch or to
 * defer. The whole trial counts, since a good phase may come again. Cached memory could not expire
 * while suspended. */
static bool has_low_benefit(const struct context *context)
{
    int64_t launch_count = context->high_rate_launch_count;

    return context->benefit_points < launch_count * LAUNCH_COST_POINTS &&
           launch_count >= (threads_keep_waits() ? TRIAL_LAUNCHES_WITH_THREADS : TRIAL_LAUNCHES) &&
           !pool_get_bytes(context) && !policy_needs_tracking();
}

static const char *find_suspend_reason(struct context *context)
{
    if (is_lock_a_bottleneck(context))
        return "threads were queueing for the shim, and gained nothing from it";
    if (has_low_benefit(context))
        return "the program's launches left nothing to batch or to skip";
    return nullptr;
}

static void merge_rate(struct call_rate *best, struct call_rate rate)
{
    if (rate.duration && (!best->duration || rate.duration < best->duration))
        best->duration = rate.duration;
    if (rate.wait_count > best->wait_count)
        best->wait_count = rate.wait_count;
}

static void suspend_context(struct context *context, const char *reason)
{
    struct benefit_monitor *monitor = context->monitor;

    /* A longer trial has had a phase that gained, so earlier failures say nothing any more. */
    if (context->high_rate_launch_count > (int64_t)2 * TRIAL_LAUNCHES) {
        monitor->futile_rate = (struct call_rate){};
        backoff_reset(&monitor->resume_backoff);
    }
    merge_rate(&monitor->futile_rate, monitor->last_rate);
    monitor->had_other_threads = threads_keep_waits();
    backoff_note_failure(&monitor->resume_backoff, RESUME_BACKOFF, monitor->suspended_call_count);

    pool_evict_all_if_idle(context);
    store_reason(context->suspend_reason, reason);
    context->counters.suspensions++;
    monitor->is_quiesced = false;
    context_renew_pass_through_epoch(context);
    quiesce_context(context);
    monitor->is_quiesced = true;
}

static bool is_promising(const struct benefit_monitor *monitor, struct call_rate rate)
{
    struct call_rate futile = monitor->futile_rate;

    return (rate.duration && rate.duration * RESUME_RATE_PERCENT <= futile.duration * 100) ||
           (rate.wait_count >= RESUME_MIN_WAITS &&
            rate.wait_count >= RESUME_WAIT_FACTOR * futile.wait_count) ||
           (monitor->had_other_threads && !threads_keep_waits());
}

/* Any work may be running on the streams that calls were passed through to. */
static void resume_context(struct context *context)
{
    struct stream_table *streams = context->streams;

    context->pass_through_epoch = 0;
    while (!LIST_EMPTY(&streams->passed_through)) {
        struct stream *stream = LIST_FIRST(&streams->passed_through);

        stream_add_untracked_work(context, stream);
        stream_poll(context, stream);
    }
    context->benefit_points = context->high_rate_launch_count = 0;
    context->suspend_reason[0] = '\0';
    context->counters.resumptions++;
}

static void review_suspended(struct context *context, struct call_rate rate)
{
    struct benefit_monitor *monitor = context->monitor;

    monitor->suspended_call_count += RATE_WINDOW_CALLS;
    if (!monitor->is_quiesced ||
        (!is_promising(monitor, rate) &&
         backoff_is_active(&monitor->resume_backoff, monitor->suspended_call_count)))
        return;
    merge_rate(&monitor->futile_rate, rate); /* which counts only if this trial fails too */
    resume_context(context);
}

void benefit_review(struct context *context, bool is_wait)
{
    enum context_state state = context_get_state(context);

    assert_locked(context);
    rate_count_call(is_wait);
    if (rate_window_is_full()) {
        context->monitor->last_rate = rate_end_window(this_thread.call_start_time);
        if (state == CONTEXT_SUSPENDED)
            review_suspended(context, context->monitor->last_rate);
    }

    const char *reason = state == CONTEXT_ACTIVE ? find_suspend_reason(context) : nullptr;

    if (reason)
        suspend_context(context, reason);
}
