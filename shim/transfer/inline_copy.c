#include "inline_copy.h"

#include "base/tuning.h"
#include "completion_buffer.h"
#include "graph/batch.h"
#include "helper_kernels.h"
#include "sync/accounting.h"
#include "sync/host_pause.h"
#include "sync/scheduler.h"

static void enqueue_copy(struct context *context, struct stream *stream, union node_buffer *buffer,
                         const struct kernel *helper, size_t size, void **parameters)
{
    helper_make_node(buffer, helper, &(struct launch_config){{1, 1, 1}, {size, 1, 1}, 0},
                     parameters);
    scheduler_enqueue(context, stream, &buffer->node);
}

static void count_copy(struct context *context)
{
    context->counters.copies_inlined++;
    context->benefit_points += INLINE_COPY_POINTS;
    pause_end(context);
}

static bool fetch_ranges(struct context *context, struct stream *stream,
                         const struct kernel *helper, struct read_list *list, void *to)
{
    _Atomic uint16_t *words = context->helpers->completion_buffer;
    union node_buffer buffer;

    completion_buffer_clear(context, list->total_bytes);
    for (struct byte_range *range = list->ranges; range < list->ranges + list->count; range++) {
        enqueue_copy(context, stream, &buffer, helper, range->end - range->start,
                     (void *[]){(void *)&words, &range->start});
        words += range->end - range->start;
    }
    return completion_buffer_collect(context, stream, to, list->total_bytes);
}

bool inline_download(struct context *context, struct stream *stream, void *to, CUdeviceptr from,
                     size_t size)
{
    /* A longer download gains only by sharing a graph launch with the work before it. */
    if (size > (batch_get_stream(context) == stream ? MAX_POSTED_BYTES : MAX_INLINE_COPY_BYTES))
        return false;

    const struct kernel *helper = helper_get(context, HELPER_POST, stream);
    struct read_ahead *read_ahead = &context->helpers->read_ahead;
    struct byte_range range = {from, from + size};

    if (!helper)
        return false;
    count_copy(context);
    if (read_ahead_serve(read_ahead, context, to, range)) {
        context->counters.downloads_read_ahead++;
        return true;
    }

    struct read_list list = read_ahead_plan(read_ahead, context, stream, range);

    if (!fetch_ranges(context, stream, helper, &list, read_ahead->bytes))
        return false;
    read_ahead_complete(read_ahead, &list, to, range);
    return true;
}

bool inline_upload(struct context *context, struct stream *stream, CUdeviceptr to, const void *from,
                   size_t size)
{
    if (size > MAX_INLINE_COPY_BYTES)
        return false;

    const struct kernel *helper = helper_get(context, HELPER_STORE, stream);
    unsigned char bytes[MAX_INLINE_COPY_BYTES] = {};
    union node_buffer buffer;

    if (!helper)
        return false;
    memcpy(bytes, from, size);
    count_copy(context);
    enqueue_copy(context, stream, &buffer, helper, size, (void *[]){&to, bytes});
    scheduler_keep_or_flush(context, stream, &buffer.node);
    account_operation(context, &(struct operation){.stream = stream, .kernel = helper->handle});
    return true;
}
