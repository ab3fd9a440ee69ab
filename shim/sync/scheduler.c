#include "scheduler.h"

#include "deferred.h"
#include "graph/batch.h"
#include "graph/graph_cache.h"
#include "host_pause.h"
#include "interleaving.h"
#include "kernel/kernel_table.h"
#include "progress_channel.h"
#include "stream/queue_depth.h"

void scheduler_note_idle(struct context *context)
{
    context->scheduler->batch_limit = FIRST_BATCH_LENGTH;
}

void scheduler_flush(struct context *context)
{
    struct context_guard guard = context_enter(context);

    flush_batch(context);
    scheduler_note_idle(context);
    context_leave(guard);
}

/* Cutting at the last deferred wait saves a second cut for the fence, and aligns batches with the
 * program's iterations. Batches grow only as fast as the host outruns the GPU, or the GPU would
 * wait for each longer one. */
static void cut_batch(struct context *context, unsigned flush_length)
{
    unsigned *limit = &context->scheduler->batch_limit;

    deferred_submit(context);
    if (batch_get_length(context) >= flush_length)
        flush_batch(context);
    *limit += (*limit + BATCH_GROWTH_DIVISOR - 1) / BATCH_GROWTH_DIVISOR;
    if (*limit > MAX_BATCH_LENGTH)
        *limit = MAX_BATCH_LENGTH;
}

static void make_space(struct context *context, const struct node *node)
{
    unsigned limit = context->scheduler->batch_limit;

    if (batch_get_length(context) < limit && batch_has_space(context, node))
        return;
    context->batch->is_at_limit = true;
    cut_batch(context, limit);
    if (!batch_has_space(context, node))
        flush_batch(context);
    context->batch->is_at_limit = false;
}

void scheduler_note_allocation(struct context *context)
{
    if (context->scheduler->batch_limit > FIRST_BATCH_LENGTH ||
        batch_get_length(context) < MIN_EARLY_BATCH_LENGTH)
        return;
    cut_batch(context, MIN_EARLY_BATCH_LENGTH);
    pause_restart(context);
}

static bool may_stay_buffered(const struct context *context, const struct stream *stream,
                              const struct node *node)
{
    /* The progress thread cannot submit to another thread's per-thread stream. */
    return !stream->owner && balance_allows_buffering(&context->batch->balance) &&
           profile_favors_buffering(kernel_get_profile(context, node_get_kernel_handle(node)));
}

void scheduler_enqueue(struct context *context, struct stream *stream, const struct node *node)
{
    interleaving_select_stream(context, stream, node);
    deferred_order_stream(context, stream);
    make_space(context, node);
    batch_add(context, stream, node);
}

/* Even alone, an operation is cheaper to submit as a graph. */
static bool replay_alone(struct context *context, struct stream *stream, const struct node *node)
{
    deferred_fence_stream(context, stream);
    flush_batch(context);
    deferred_order_stream(context, stream);

    bool is_replayed = graph_replay(context, stream, node, 1);

    stream->queue_depth += is_replayed;
    return is_replayed;
}

void scheduler_keep_or_flush(struct context *context, const struct stream *stream,
                             const struct node *node)
{
    if (!may_stay_buffered(context, stream, node)) {
        flush_batch(context);
        return;
    }
    atomic_store_explicit(&context->scheduler->last_buffer_time, this_thread.call_start_time,
                          memory_order_relaxed);
    progress_limit_sleep(SLEEP_FOR_TICK);
}

bool scheduler_allows_buffering(const struct context *context, const struct stream *stream)
{
    return context_may_optimize(context) && !context_is_contended(context) &&
           !stream->has_attributes && !stream_has_deep_queue(stream);
}

bool scheduler_try_enqueue(struct context *context, struct stream *stream, const struct node *node)
{
    if (!scheduler_allows_buffering(context, stream)) {
        deferred_fence_stream(context, stream);
        return false;
    }
    balance_note_operation(&context->batch->balance);
    if (batch_get_stream(context) != stream && !may_stay_buffered(context, stream, node))
        return replay_alone(context, stream, node);
    scheduler_enqueue(context, stream, node);
    scheduler_keep_or_flush(context, stream, node);
    return true;
}
