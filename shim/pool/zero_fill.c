#include "zero_fill.h"

#include "graph/batch.h"
#include "sync/deferred.h"
#include "sync/host_pause.h"
#include "sync/scheduler.h"
#include "transfer/fill.h"
#include "transfer/helper_kernels.h"

/* On the thread's own stream the memset joins its batch. That is safe only while all work is
 * synchronized, since the deferred wait would cover any that is not. */
static struct stream *choose_stream(struct context *context)
{
    if (count_unsynchronized_streams(context) || context_is_contended(context))
        return stream_get_private(context);

    struct stream *last = stream_find(context, this_thread.last_stream);

    return last ? last : get_legacy_stream(context);
}

/* Allocations are often freed several in a row. */
static bool merge_with_last(struct context *context, const struct stream *stream,
                            const struct node *node)
{
    if (batch_get_stream(context) != stream || !fill_merge(batch_get_last(context), node))
        return false;
    scheduler_keep_or_flush(context, stream, node);
    return true;
}

bool zero_fill(struct context *context, uintptr_t start, size_t size)
{
    union node_buffer buffer;
    const struct node *node = &buffer.node;
    struct stream *stream = choose_stream(context);

    if (!stream)
        return false;
    read_ahead_end_run(&context->helpers->read_ahead);
    buffer.node = node_make_memset(start, 0, 1, size);
    fill_convert_memset(context, stream, &buffer);
    pause_end(context);
    if (!process.settings.batch ||
        !(merge_with_last(context, stream, node) || scheduler_try_enqueue(context, stream, node))) {
        flush_batch(context);
        deferred_order_stream(context, stream);
        if (node_submit(node, stream->handle) != CUDA_SUCCESS)
            return false;
    }
    deferred_add(context, stream, false);
    pause_begin(context, node_get_kernel_handle(node));
    return true;
}
