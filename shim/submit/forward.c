#include "forward.h"

#include "drain.h"
#include "driver/api.h"
#include "driver/context_table.h"
#include "pool/pool.h"

/* An address in the first page is never allocated. */
#define UNALLOCATED_ADDRESS 512

/* A visit to the pools of one device. */
struct device_pools {
    const struct context *context; /* on that device; NULL for every device */
    size_t bytes;
};

static bool is_selected(const struct context *context, const struct device_pools *pools)
{
    return !pools->context || context->device == pools->context->device;
}

static void count_occupied_bytes(struct context *context, void *pools)
{
    if (is_selected(context, pools))
        ((struct device_pools *)pools)->bytes += pool_count_occupied_bytes(context);
}

static void release_pool(struct context *context, void *pools)
{
    if (is_selected(context, pools))
        pool_release_memory(context);
}

static bool could_satisfy(size_t device_bytes, size_t occupied_bytes)
{
    size_t free_bytes, total_bytes;

    return driver.cuMemGetInfo(&free_bytes, &total_bytes) != CUDA_SUCCESS ||
           device_bytes <= free_bytes + occupied_bytes;
}

/* Without us, cached memory would be free, and deferred work would have released its own. */
CUresult retry_for_memory(struct api_call *call, CUresult result, size_t device_bytes)
{
    if (result != CUDA_ERROR_OUT_OF_MEMORY || !any_context_holds_work_or_memory())
        return result;

    struct device_pools pools = {.context = device_bytes ? call->context : nullptr};

    drain_all_contexts(call->context);
    visit_all_contexts(call->context, count_occupied_bytes, &pools);
    if (pools.bytes && could_satisfy(device_bytes, pools.bytes))
        visit_all_contexts(call->context, release_pool, &pools);
    return call_driver(call);
}

CUresult forward_allocation(struct api_call *call, size_t device_bytes)
{
    return retry_for_memory(call, call_driver(call), device_bytes);
}

CUresult forward_call(struct api_call *call)
{
    return forward_allocation(call, 0);
}

CUresult drain_and_forward(struct api_call *call)
{
    drain_all_contexts(call->context);
    return forward_call(call);
}

CUresult forward_with_address(struct api_call *call, uintptr_t address, int index)
{
    struct allocation allocation = allocation_find(address);
    bool is_hidden = allocation.is_cached ? allocation.context != call->context ||
                                                !pool_evict_if_idle(call->context, allocation.start)
                                          : range_reaches_padding(address, 1);

    if (!is_hidden)
        return forward_call(call);
    return call_driver_with_argument(call, index, UNALLOCATED_ADDRESS);
}

void hide_padding(uintptr_t address, size_t *range_size)
{
    if (!range_size || !count_live_padding_bytes())
        return;

    struct allocation allocation = allocation_find(address);

    if (allocation.padding)
        *range_size = allocation.size;
}

/* Evicting is exact, where adding sizes would miss the driver's rounding. */
static void evict_or_count(struct context *context, void *pools)
{
    if (!is_selected(context, pools))
        return;
    pool_evict_all_if_idle(context);
    ((struct device_pools *)pools)->bytes += pool_count_obtainable_bytes(context);
}

CUresult query_free_memory(struct api_call *call, size_t *free_bytes)
{
    struct device_pools pools = {.context = call->context};

    drain_all_contexts(call->context);
    visit_all_contexts(call->context, evict_or_count, &pools);

    CUresult result = forward_call(call);

    if (result == CUDA_SUCCESS && free_bytes && call->context)
        *free_bytes += pools.bytes;
    return result;
}
