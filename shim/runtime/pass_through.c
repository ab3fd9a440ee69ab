#include "pass_through.h"

#include "benefit.h"
#include "memory/reach.h"
#include "stream/stream_table.h"

static thread_local struct {
    struct context *context;
    unsigned epoch; /* 0 if the cache is empty */
    unsigned next_index;
    CUstream streams[8];
} cache;

bool pass_through_is_possible(void)
{
    return cache.epoch && cache.epoch == cache.context->pass_through_epoch;
}

static bool is_cached(CUstream stream)
{
    for (size_t i = 0; i < COUNT_OF(cache.streams); i++)
        if (cache.streams[i] == stream)
            return true;
    return !stream;
}

/* A full window takes the tracked path, which decides whether to resume. */
bool pass_through_begin(CUstream stream, bool is_wait)
{
    if (!pass_through_is_possible() || rate_window_is_full() || !process_is_active() ||
        count_contexts_with_deferred_waits() || reach_needs_scan() || !is_cached(stream) ||
        get_current_handle() != cache.context->handle)
        return false;
    rate_count_call(is_wait);
    return true;
}

void pass_through_end(CUstream stream)
{
    struct context *context = cache.context;

    if (pass_through_is_possible() || !stream)
        return;
    context_lock(context);

    struct stream *record = context->handle ? stream_find(context, stream) : nullptr;

    if (record && context->pass_through_epoch)
        stream_mark_passed_through(context, record);
    else if (record)
        stream_add_untracked_work(context, record);
    context_unlock(context);
}

void pass_through_prepare(struct context *context, CUstream stream)
{
    assert_locked(context);
    if (context_get_state(context) != CONTEXT_SUSPENDED || !context->monitor->is_quiesced)
        return;
    if (cache.epoch != context->pass_through_epoch)
        cache = (typeof(cache)){.context = context, .epoch = context->pass_through_epoch};

    struct stream *record = stream ? stream_find(context, stream) : nullptr;

    if (!record || is_cached(stream))
        return;
    stream_mark_passed_through(context, record);
    cache.streams[cache.next_index++ % COUNT_OF(cache.streams)] = stream;
}
