#include "batch.h"

#include "driver/api_call.h"
#include "graph_cache.h"
#include "stats/recorder.h"

struct node *batch_get_last(const struct context *context)
{
    struct node_list *list = batch_get_list(context);

    return (struct node *)((char *)list->storage + list->used_bytes - list->last_size);
}

bool batch_has_space(const struct context *context, const struct node *node)
{
    const struct node_list *list = batch_get_list(context);

    return list->count < MAX_BATCH_LENGTH && list->used_bytes + node->size <= sizeof list->storage;
}

void batch_add(struct context *context, struct stream *stream, const struct node *node)
{
    struct node_list *list = batch_get_list(context);

    assert_locked(context);
    memcpy((char *)list->storage + list->used_bytes, node, node->size);
    list->used_bytes += node->size;
    list->last_size = node->size;
    if (!list->count)
        context->streams->last_submitted_work = stream->last_work[REASON_NONE];
    context->streams->buffered_stream = stream;
    list->count++;
    stream->awaited.later_count += stream->awaited.wait_count && !stream->awaited.is_fenced;
}

/* Returns the index of the list that `stream` has parked, or of a free one for NULL, or -1. */
static int find_list(const struct batch *batch, const struct stream *stream)
{
    for (int i = 0; i < MAX_BATCHED_STREAMS; i++)
        if (batch->lists[i].parked_stream == stream && (stream || !batch->lists[i].count))
            return i;
    return -1;
}

static void select_list(struct context *context, unsigned index)
{
    struct batch *batch = context->batch;
    struct stream *stream = batch->lists[index].parked_stream;

    batch->current_index = index;
    batch->lists[index].parked_stream = nullptr;
    context->streams->buffered_stream = stream;
    if (!stream)
        return;
    batch->parked_count--;
    stream->is_parked = false;
    context->streams->last_submitted_work = stream->last_work[REASON_NONE]; /* at most */
}

bool batch_switch_stream(struct context *context, struct stream *stream)
{
    int index = find_list(context->batch, stream->is_parked ? stream : nullptr);

    if (index < 0)
        return false;
    batch_get_list(context)->parked_stream = batch_get_stream(context);
    batch_get_stream(context)->is_parked = true;
    context->batch->parked_count++;
    select_list(context, index);
    return true;
}

bool batch_unpark_any(struct context *context)
{
    for (unsigned i = 0; context->batch->parked_count; i++) {
        if (context->batch->lists[i].parked_stream) {
            select_list(context, i);
            return true;
        }
    }
    return false;
}

static enum batch_end find_batch_end(const struct batch *batch)
{
    if (batch->is_at_limit)
        return BATCH_END_LIMIT;
    if (!this_thread.call)
        return BATCH_END_HOST;
    switch (this_thread.call->span.kind) {
    case SPAN_WAIT_CALL:
        return BATCH_END_WAIT;
    case SPAN_COPY:
        return BATCH_END_COPY;
    case SPAN_ALLOCATION:
        return BATCH_END_ALLOCATION;
    case SPAN_LAUNCH:
        return BATCH_END_LAUNCH;
    default:
        return BATCH_END_OTHER_CALL;
    }
}

CUresult batch_submit(struct context *context, unsigned count)
{
    assert_locked(context);
    if (!count)
        return CUDA_SUCCESS;

    struct batch *batch = context->batch;
    struct node_list *list = batch_get_list(context);
    struct stream *stream = batch_get_stream(context);
    const struct node *first = &list->storage[0].node, *node = first;
    nanos start_time = is_recording ? get_time() : 0;
    bool is_replayed = graph_replay(context, stream, first, count);
    CUresult result = CUDA_SUCCESS;

    for (unsigned i = 0; i < count; i++, node = node_get_next(node))
        if (!is_replayed && result == CUDA_SUCCESS)
            result = node_submit(node, stream->handle);

    list->used_bytes -= (const char *)node - (const char *)first;
    list->count -= count;
    if (!list->count)
        context->streams->buffered_stream = nullptr;
    stream->queue_depth += is_replayed ? 1 : count;
    memmove(list->storage, node, list->used_bytes);
    balance_note_batch(&batch->balance, count, is_replayed);
    span_end(&(struct span){.kind = SPAN_BATCH,
                            .start_time = start_time,
                            .stream = stream->handle,
                            .amount = count,
                            .batch_end = find_batch_end(batch),
                            .is_graph = is_replayed});
    return result;
}
