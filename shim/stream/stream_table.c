#include "stream_table.h"

#include "base/tree.h"
#include "base/tuning.h"
#include "driver/api.h"
#include "memory/reach.h"

void stream_table_init(struct context *context)
{
    struct stream_table *table = context->streams;

    TAILQ_INIT(&table->unsynchronized);
    TAILQ_INIT(&table->spare);
    table->legacy.handle = CU_STREAM_LEGACY;
}

static void recycle_stream(struct stream_table *table, struct stream *stream)
{
    stream->handle = nullptr;
    TAILQ_INSERT_TAIL(&table->spare, stream, link);
}

static struct stream *add_stream(struct stream_table *table, struct stream value)
{
    struct stream *stream = TAILQ_FIRST(&table->spare);

    if (stream)
        TAILQ_REMOVE(&table->spare, stream, link);
    else
        stream = calloc(1, sizeof *stream);
    if (!stream)
        return nullptr;
    value.fence = stream->fence;
    *stream = value;
    if (tree_add(&table->tree, stream))
        return stream;
    recycle_stream(table, stream);
    return nullptr;
}

struct stream *stream_add(struct context *context, CUstream handle, unsigned flags)
{
    assert_locked(context);
    return add_stream(context->streams,
                      (struct stream){.key = handle,
                                      .handle = handle,
                                      .is_blocking = !(flags & CU_STREAM_NON_BLOCKING)});
}

/* For a stream whose creation we did not see. These queries would end its capture. */
static struct stream *add_unseen_stream(struct context *context, CUstream handle)
{
    CUcontext owner;
    unsigned flags;

    if (process.capture_count || driver.cuStreamGetCtx(handle, &owner) != CUDA_SUCCESS ||
        owner != context->handle || driver.cuStreamGetFlags(handle, &flags) != CUDA_SUCCESS)
        return nullptr;
    return stream_add(context, handle, flags);
}

struct stream *stream_find(const struct context *context, CUstream handle)
{
    assert_locked(context);
    if (handle == CU_STREAM_LEGACY)
        return get_legacy_stream(context);
    return tree_find(&context->streams->tree,
                     handle == CU_STREAM_PER_THREAD ? (void *)&this_thread : handle);
}

struct stream *stream_get(struct context *context, CUstream handle)
{
    struct stream *stream = stream_find(context, handle);

    if (stream)
        return stream;
    if (handle != CU_STREAM_PER_THREAD)
        return add_unseen_stream(context, handle);
    return add_stream(context->streams, (struct stream){.key = &this_thread,
                                                        .handle = handle,
                                                        .owner = &this_thread,
                                                        .is_blocking = true});
}

struct stream *stream_get_private(struct context *context)
{
    CUstream *handle = &context->streams->private_handle;

    if (!*handle && driver.cuStreamCreate(handle, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS)
        return nullptr;
    return stream_get(context, *handle);
}

static void delete_stream(struct context *context, struct stream *stream)
{
    stream_mark_synchronized(context, stream, get_last_sequence(context));
    tree_remove(&context->streams->tree, stream->key);
    recycle_stream(context->streams, stream);
}

void stream_remove(struct context *context, struct stream *stream)
{
    struct stream *orphans = &context->streams->orphans;

    if (stream->is_passed_through)
        stream_add_untracked_work(context, stream);
    for (enum sync_reason reason = REASON_NONE; reason < OPERATION_REASON_COUNT; reason++)
        if (stream_has_unsynchronized(stream, reason))
            stream_add_work(context, orphans, reason);
    if (stream_is_unsynchronized(stream)) {
        orphans->is_blocking |= stream->is_blocking;
        if (stream_may_spin(stream))
            stream_note_spinning_work(context, orphans);
        stream_add_usage(context, orphans,
                         stream->usage.is_unbounded ? nullptr : &stream->usage.accesses);
    }
    delete_stream(context, stream);
}

void stream_table_clear(struct context *context)
{
    struct stream_table *table = context->streams;

    while (!LIST_EMPTY(&table->passed_through))
        stream_add_untracked_work(context, LIST_FIRST(&table->passed_through));
    streams_mark_synchronized(context, table->last_sequence);
    while (table->tree)
        delete_stream(context, tree_get_any(&table->tree));
    for (struct stream *spare = TAILQ_FIRST(&table->spare); spare; spare = TAILQ_NEXT(spare, link))
        spare->fence = nullptr;
    table->private_handle = nullptr;
    table->legacy.ordered_branches = 0;
    table->legacy.has_attributes = false;
}

void stream_add_bounded_work(struct context *context, struct stream *stream,
                             enum sync_reason reason, const struct footprint *footprint)
{
    struct stream_table *table = context->streams;
    uint64_t sequence = ++table->last_sequence;

    assert_locked(context);
    if (!stream->handle)
        stream = &table->orphans;
    if (!stream_is_unsynchronized(stream)) {
        TAILQ_INSERT_TAIL(&table->unsynchronized, stream, link);
        table->unsynchronized_count++;
        footprint_clear(&stream->footprint);
        reach_note_gpu_work();
    }
    if (footprint && stream->handle)
        footprint_merge(&stream->footprint, footprint);
    else
        stream->last_unbounded_work = sequence;
    stream->last_work[REASON_NONE] = stream->last_work[reason] = sequence;
    if (reason == REASON_OTHER_CONTEXT || reason == REASON_SUSPENDED)
        stream->last_work[REASON_HOST_COPY] = stream->last_work[REASON_HOST_WORK] = sequence;
    if (reason == REASON_SHARED_WORK || reason == REASON_PRINTING)
        stream->last_work[REASON_HOST_WORK] = sequence;
}

void stream_add_work(struct context *context, struct stream *stream, enum sync_reason reason)
{
    stream_add_bounded_work(context, stream, reason, nullptr);
}

void stream_note_spinning_work(struct context *context, struct stream *stream)
{
    if (!stream->handle)
        stream = &context->streams->orphans;
    stream->last_spinning_work = stream->last_work[REASON_NONE];
}

void stream_add_usage(struct context *context, struct stream *stream,
                      const struct access_set *accesses)
{
    if (process.redirects_copies)
        usage_add(&context->streams->usage_totals, &stream->usage, accesses);
}

void streams_apply_escapes(struct context *context)
{
    unsigned epoch = reach_get_epoch();

    if (context->streams->reach_epoch == epoch)
        return;
    context->streams->reach_epoch = epoch;
    FOR_EACH_UNSYNCHRONIZED (stream, context) {
        stream_add_work(context, stream, REASON_HOST_WORK);
        stream_add_usage(context, stream, nullptr);
    }
}

void stream_mark_synchronized(struct context *context, struct stream *stream, uint64_t sequence)
{
    struct stream_table *table = context->streams;
    bool was_unsynchronized = stream_is_unsynchronized(stream);

    assert_locked(context);
    if (was_unsynchronized && sequence > stream->synchronized_work)
        stream->synchronized_work = sequence;
    if (stream->awaited.wait_count && stream->awaited.sequence <= stream->synchronized_work) {
        stream->awaited = (struct awaited_work){};
        table->awaited_count--;
    }
    if (stream_is_unsynchronized(stream))
        return;
    stream->queue_depth = stream->probed_depth = 0;
    if (!was_unsynchronized)
        return;
    TAILQ_REMOVE(&table->unsynchronized, stream, link);
    table->unsynchronized_count--;
    if (process.redirects_copies)
        usage_clear(&table->usage_totals, &stream->usage);
    if (stream == &table->orphans)
        stream->is_blocking = false;
}

void streams_mark_synchronized(struct context *context, uint64_t sequence)
{
    for (struct stream *stream = TAILQ_FIRST(&context->streams->unsynchronized), *next; stream;
         stream = next) {
        next = TAILQ_NEXT(stream, link);
        stream_mark_synchronized(context, stream, sequence);
    }
}

void stream_mark_passed_through(struct context *context, struct stream *stream)
{
    if (!stream->is_passed_through)
        LIST_INSERT_HEAD(&context->streams->passed_through, stream, pass_through_link);
    stream->is_passed_through = true;
}

void stream_add_untracked_work(struct context *context, struct stream *stream)
{
    if (stream->is_passed_through)
        LIST_REMOVE(stream, pass_through_link);
    stream->is_passed_through = false;
    stream_add_work(context, stream, REASON_SUSPENDED);
    stream_add_usage(context, stream, nullptr);
    stream->last_kernel = nullptr;
    stream->queue_depth += MAX_QUEUE_DEPTH;
}

bool any_stream_has_unsynchronized(const struct context *context, enum sync_reason reason)
{
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (stream_has_unsynchronized(stream, reason))
            return true;
    return false;
}

uint64_t get_last_coupled_work(const struct context *context, const struct stream *stream)
{
    const struct stream *legacy = get_legacy_stream(context);
    uint64_t last = 0;

    if (stream != legacy)
        return stream->is_blocking && stream_is_unsynchronized(legacy)
                   ? legacy->last_work[REASON_NONE]
                   : 0;
    FOR_EACH_UNSYNCHRONIZED (other, context)
        if (other->is_blocking && other->last_work[REASON_NONE] > last)
            last = other->last_work[REASON_NONE];
    return last;
}

bool streams_may_be_queried(const struct context *context)
{
    return !process.capture_count && !any_stream_has_unsynchronized(context, REASON_PRINTING);
}

bool stream_poll(struct context *context, struct stream *stream)
{
    /* A query cannot see buffered operations. */
    if (!streams_may_be_queried(context) || !stream_is_usable(stream) ||
        stream == context->streams->buffered_stream || stream->is_parked ||
        driver.cuStreamQuery(stream->handle) != CUDA_SUCCESS)
        return false;
    stream_mark_synchronized(context, stream, get_last_sequence(context));
    return true;
}
