#include "progress_thread.h"

#include "base/background.h"
#include "driver/context_table.h"
#include "graph/batch.h"
#include "graph/graph_cache.h"
#include "pool/pool.h"
#include "stats/recorder.h"
#include "sync/deferred.h"
#include "sync/host_pause.h"
#include "sync/progress_channel.h"
#include "sync/scheduler.h"

#include <sched.h>
#include <sys/prctl.h>

static nanos get_batch_age(const struct context *context)
{
    return get_time() - context->scheduler->last_buffer_time;
}

/* While the program is throttled, the GPU is busy with the work ahead of the batch. While it builds
 * a graph, a flush would cut the batch out of step. */
static void submit_abandoned_batch(struct context *context)
{
    if (!batch_get_stream(context) || get_batch_age(context) <= ABANDONED_BATCH_AGE ||
        context->deferred->throttled_count || context->graphs->is_instantiating)
        return;
    if (!context_has_threads_in_driver(context))
        balance_note_late_start(&context->batch->balance, pause_measure(context));
    scheduler_flush(context);
}

/* Returns the number of the last deferred wait. */
static uint64_t begin_drain(struct context *context)
{
    context_lock(context);
    deferred_note_observer(context);
    if (!context_is_drained(context)) {
        struct context_guard guard = context_enter(context);

        deferred_chain_overlapped(context);
        scheduler_flush(context);
        context_leave(guard);
    }

    uint64_t wait_number = deferred_get_last(context);

    context_unlock(context);
    return wait_number;
}

static bool poll_drain(struct context *context, uint64_t wait_number)
{
    bool is_retired = true;

    context_lock(context);
    submit_abandoned_batch(context);
    if (context->deferred->last_retired < wait_number) {
        struct context_guard guard = context_enter(context);

        is_retired = deferred_poll(context, wait_number);
        context_leave(guard);
    }
    deferred_publish(context);
    context_unlock(context);
    return is_retired;
}

static bool poll_drains(const uint64_t *wait_numbers)
{
    bool are_retired = true;

    for (unsigned i = 0; i < context_table.record_count; i++)
        are_retired &= poll_drain(context_table.records[i], wait_numbers[i]);
    return are_retired;
}

static void serve_drain(unsigned request)
{
    struct progress_channel *channel = &progress_channel;
    uint64_t wait_numbers[MAX_CONTEXTS] = {};
    nanos start_time = get_time();

    for (unsigned i = 0; i < context_table.record_count; i++)
        wait_numbers[i] = begin_drain(context_table.records[i]);
    for (; !poll_drains(wait_numbers); channel->heartbeat++) {
        if (get_time() - start_time < DRAIN_SPIN_TIME)
            sched_yield();
        else
            futex_wait(&channel->wake_count, channel->wake_count, PROGRESS_TICK);
    }
    span_end(&(struct span){.kind = SPAN_DRAIN, .start_time = start_time});
    channel->completed_drain = request;
    futex_wake_all(&channel->completed_drain);
}

/* Returns the sleep that the context allows. It never waits for the lock: that would cost a busy
 * program a system call to wake this thread. */
static enum progress_sleep service_context(struct context *context)
{
    if (get_batch_age(context) <= ABANDONED_BATCH_AGE || !context_try_lock(context))
        return SLEEP_FOR_TICK;

    enum progress_sleep sleep = SLEEP_UNTIL_WOKEN;

    submit_abandoned_batch(context);
    pool_evict_expired(context);
    if (batch_get_stream(context) || get_batch_age(context) < PROGRESS_TICKING_TIME)
        sleep = SLEEP_FOR_TICK;
    else if (pool_get_bytes(context) && process_is_active())
        sleep = SLEEP_FOR_POOL_TICK;
    context_unlock(context);
    return sleep;
}

static bool has_recent_batch(void)
{
    FOR_EACH_CONTEXT (context)
        if (get_batch_age(context) < PROGRESS_TICKING_TIME)
            return true;
    return false;
}

/* Returns the timeout until the next round. The sleep is reset before the contexts are examined, so
 * that a thread which adds work afterwards wakes this one. */
static nanos run_round(void)
{
    static const nanos timeouts[] = {[SLEEP_UNTIL_WOKEN] = 0,
                                     [SLEEP_FOR_POOL_TICK] = POOL_TICK,
                                     [SLEEP_FOR_TICK] = PROGRESS_TICK};

    if (!has_recent_batch())
        progress_channel.sleep = SLEEP_UNTIL_WOKEN;
    FOR_EACH_CONTEXT (context)
        progress_limit_sleep(service_context(context));
    return timeouts[atomic_load(&progress_channel.sleep)];
}

static void run_progress_thread(void)
{
    struct progress_channel *channel = &progress_channel;

    prctl(PR_SET_TIMERSLACK, 1);
    for (;;) {
        unsigned wake_count = channel->wake_count, request = channel->requested_drain;

        if (request != channel->completed_drain)
            serve_drain(request);
        futex_wait(&channel->wake_count, wake_count, run_round());
    }
}

bool progress_thread_start(void)
{
    if (!progress_channel.is_started)
        progress_channel.is_started = background_start(run_progress_thread);
    return progress_channel.is_started;
}
