#include "completion_buffer.h"

#include "driver/api.h"
#include "helper_kernels.h"
#include "sync/accounting.h"
#include "sync/deferred.h"

/* helper_kernels.ptx.in sets this bit in each word. */
#define ARRIVED 0x100

void completion_buffer_clear(struct context *context, size_t size)
{
    for (size_t i = 0; i < size; i++)
        atomic_store_explicit(&context->helpers->completion_buffer[i], 0, memory_order_relaxed);
}

static bool has_arrived(const _Atomic uint16_t *words, size_t size)
{
    while (size && words[size - 1] & ARRIVED)
        size--;
    return !size;
}

static bool may_spin(void)
{
    unsigned flags;

    return driver.cuCtxGetFlags(&flags) == CUDA_SUCCESS &&
           !(flags & (CU_CTX_SCHED_BLOCKING_SYNC | CU_CTX_SCHED_YIELD));
}

static bool spin_for_arrival(struct context *context, size_t size)
{
    const _Atomic uint16_t *words = context->helpers->completion_buffer;
    nanos deadline = get_time() + COMPLETION_SPIN_TIME;
    bool is_complete;

    context_release(context);
    while (!(is_complete = has_arrived(words, size)) && get_time() <= deadline)
        continue;
    context_reacquire(context);
    return is_complete;
}

/* Once the bytes are here, all earlier work has finished, but what wrote them may not have. That
 * remains as a deferred wait, which only a query would drain. */
static bool complete_by_spinning(struct context *context, struct stream *stream, size_t size,
                                 struct snapshot snapshot)
{
    bool is_deferred_already = !stream_is_unsynchronized(stream);
    struct snapshot before = take_snapshot(context, nullptr);

    if ((!is_deferred_already && !deferred_prepare_fence(context, stream)) ||
        !spin_for_arrival(context, size))
        return false;

    /* Another thread has submitted meanwhile, so the prepared fence is not at the end. */
    if (get_last_sequence(context) != before.sequence ||
        deferred_get_last(context) != before.wait_number)
        return false;
    account_completion(context, stream, snapshot);
    if (!is_deferred_already)
        deferred_add_with_fence(context, stream);
    return true;
}

static bool wait_for_arrival(struct context *context, struct stream *stream, size_t size)
{
    struct snapshot snapshot = take_snapshot(context, stream);

    if (!stream_is_unsynchronized(stream))
        deferred_add(context, stream, false); /* first, so that the fence does not cut the batch */
    flush_batch(context);

    /* A helper kernel has no memory fence, so it could overtake a kernel's writes to the host. */
    if (!any_stream_has_unsynchronized(context, REASON_HOST_WORK) && may_spin() &&
        complete_by_spinning(context, stream, size, snapshot))
        return true;
    snapshot = take_snapshot(context, stream);
    if (synchronize_in_driver(context, stream) != CUDA_SUCCESS)
        return false;
    account_completion(context, stream, snapshot);
    return has_arrived(context->helpers->completion_buffer, size);
}

bool completion_buffer_collect(struct context *context, struct stream *stream, void *to,
                               size_t size)
{
    if (!wait_for_arrival(context, stream, size))
        return false;
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)to)[i] = (unsigned char)context->helpers->completion_buffer[i];
    return true;
}

/* The driver puts a system-wide memory fence before its write. */
bool completion_buffer_wait(struct context *context, struct stream *stream)
{
    if (!stream_is_usable(stream) || stream_has_unsynchronized(stream, REASON_HOST_COPY) ||
        !helpers_prepare(context, stream, COMPLETION_SAVING) || !may_spin())
        return false;
    deferred_order_stream(context, stream);
    completion_buffer_clear(context, 1);
    return driver.cuStreamWriteValue32(stream->handle,
                                       (CUdeviceptr)context->helpers->completion_buffer, ARRIVED,
                                       CU_STREAM_WRITE_VALUE_DEFAULT) == CUDA_SUCCESS &&
           complete_by_spinning(context, stream, 1, take_snapshot(context, stream));
}
