#include "default_pool.h"

#include "driver/api.h"
#include "driver/context_table.h"
#include "forward.h"
#include "pool/pool.h"
#include "submit.h"

bool uses_default_pool(struct api_call *call, CUmemoryPool pool)
{
    return call->context && (!pool || pool == query_default_pool(call->context->device));
}

/* Submits a memset on the call's stream, as if the program had made it. */
static CUresult zero_in_stream_order(const struct api_call *call, CUdeviceptr start, size_t size)
{
    struct raw_call raw = {.registers = {start, 0, size, (uintptr_t)call_get_stream(call)},
                           .stack = call->raw->stack};
    struct api_call fill = {.raw = &raw,
                            .context = call->context,
                            .target = (any_function)driver.cuMemsetD8Async,
                            .stream_index = 3};

    return submit_work(&fill, REASON_NONE);
}

/* Memory that the driver has just mapped reads as zero, and retained memory does not. */
CUresult allocate_from_default_pool(struct api_call *call, const CUdeviceptr *address, size_t size)
{
    pool_note_async_allocation(call->context, size);

    bool was_retaining = pool_is_retaining(call->context);
    CUresult result = submit_work(call, REASON_NONE);

    if (result == CUDA_SUCCESS && size && (was_retaining || pool_is_retaining(call->context)))
        return zero_in_stream_order(call, *address, size);
    return result;
}

static void set_unreleased_memory(struct context *context, void *)
{
    context->has_unreleased_memory = true;
    pool_note_async_free(context);
}

void note_unreleased_memory(struct api_call *call)
{
    if (call_takes_stream(call) && call->context &&
        stream_find(call->context, call_get_stream(call)))
        set_unreleased_memory(call->context, nullptr);
    else
        visit_all_contexts(call->context, set_unreleased_memory, nullptr);
}

static void release_retained_memory(struct context *context, void *)
{
    pool_end_retention(context);
}

CUresult forward_pool_call(struct api_call *call, bool takes_control)
{
    retention_block();
    visit_all_contexts(call->context, release_retained_memory, nullptr);

    CUresult result = drain_and_forward(call);

    if (!takes_control || result != CUDA_SUCCESS)
        retention_unblock();
    return result;
}
