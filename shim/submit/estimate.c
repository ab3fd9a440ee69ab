#include "estimate.h"

#include "pool/pool.h"

/* The share of a call's time that is saved, and the most that can be: beyond that, the call was
 * waiting for the GPU. Fitted to tests/bench on Hopper. */
static const struct {
    int percent;
    nanos max_time, max_time_per_mib;
} savings[GAIN_COUNT] = {
    [GAIN_DEFERRAL] = {100, MICROS(6), 0},
    [GAIN_BATCH] = {50, MICROS(2), 0},
    [GAIN_INLINE_COPY] = {45, MICROS(8), 0},
    [GAIN_PIPELINE] = {60, 0, MICROS(100)},
};

static nanos get_minimum(nanos a, nanos b)
{
    return a < b ? a : b;
}

static bool is_dry_run(const struct context *context)
{
    return process.settings.mode == MODE_OBSERVE && context &&
           context_get_state(context) == CONTEXT_ACTIVE && !process.capture_count;
}

static nanos measure_call(void)
{
    return get_time() - this_thread.call_start_time;
}

void estimate_note_gain(struct api_call *call, enum call_gain gain)
{
    if (is_dry_run(call->context) && !context_is_contended(call->context))
        call->gain = gain;
}

void estimate_end_call(struct api_call *call)
{
    static _Atomic nanos unconfirmed_saving;

    if (!is_dry_run(call->context))
        return;

    nanos max_time = savings[call->gain].max_time +
                     savings[call->gain].max_time_per_mib * (nanos)(call->span.amount / MIB(1));
    nanos saving = get_minimum(measure_call() * savings[call->gain].percent / 100, max_time);

    /* A deferral counts only once the next call has come with no clock or output in between. */
    if (atomic_fetch_and(&libc_alert, ~ALERT_DRY_RUN) & ALERT_DRY_RUN)
        call->context->counters.estimated_saving += unconfirmed_saving;
    if (call->gain == GAIN_DEFERRAL) {
        unconfirmed_saving = saving;
        libc_alert |= ALERT_DRY_RUN;
    } else {
        call->context->counters.estimated_saving += saving;
    }
}

static struct freed_size *find_freed_size(struct context *context, size_t size)
{
    return is_dry_run(context) ? free_history_find(&context->pool->admission.history, size)
                               : nullptr;
}

/* A free also waits for the GPU. What the pool saves on it is about what the allocation took. */
void estimate_note_allocation(struct context *context, size_t size)
{
    struct freed_size *freed = find_freed_size(context, size);

    if (!freed || !freed->cached_count)
        return;

    nanos duration = measure_call();

    freed->cached_count--;
    context->counters.estimated_saving += duration + get_minimum(freed->free_duration, duration);
}

void estimate_note_free(struct context *context, size_t size)
{
    struct freed_size *freed = find_freed_size(context, size);

    if (!freed || !process.settings.pool || size > process.settings.pool_limit)
        return;
    freed->cached_count++;
    freed->free_duration = measure_call();
}
