/* Allocations and frees. */
#include "hooks.h"

#include "current_call.h"
#include "submit/allocate.h"
#include "submit/cross_context.h"
#include "submit/default_pool.h"

/* cuMemAllocHost takes no flags, and its memory need not equal that of any cuMemHostAlloc. */
#define ALLOC_HOST_FLAGS (1U << 31)

CUresult on_alloc(CUdeviceptr *address, size_t size)
{
    return allocate_memory(claim_call(), address, size, ALLOCATION_DEVICE, 0);
}

CUresult on_alloc_pinned(void **address, size_t size)
{
    return allocate_memory(claim_call(), (void *)address, size, ALLOCATION_PINNED,
                           ALLOC_HOST_FLAGS);
}

CUresult on_alloc_pinned_with_flags(void **address, size_t size, unsigned flags)
{
    if (flags >= ALLOC_HOST_FLAGS)
        return submit_across_contexts(get_call(), nullptr);
    return allocate_memory(claim_call(), (void *)address, size, ALLOCATION_PINNED, flags);
}

CUresult on_alloc_pitched(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                          unsigned element_size)
{
    return allocate_pitched(claim_call(), address, pitch,
                            (struct pitched_request){width, height, element_size});
}

CUresult on_register(void *address, size_t size)
{
    return register_memory(claim_call(), (uintptr_t)address, size);
}

CUresult on_free(CUdeviceptr address)
{
    return free_memory(get_call(), address, ALLOCATION_DEVICE);
}

CUresult on_free_async(CUdeviceptr address)
{
    return free_memory_async(claim_call(), address);
}

CUresult on_free_pinned(void *address)
{
    return free_memory(get_call(), (uintptr_t)address, ALLOCATION_PINNED);
}

CUresult on_unregister(void *address)
{
    return free_memory(get_call(), (uintptr_t)address, ALLOCATION_REGISTERED);
}

/* Lowering the release threshold takes effect at the next wait. */
CUresult on_pool_attribute(CUmemoryPool, CUmemPool_attribute attribute)
{
    CUresult result = forward_pool_call(get_call(), attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);

    note_unreleased_memory(get_call());
    return result;
}

CUresult on_pool_attribute_query(void)
{
    return forward_pool_call(get_call(), false);
}

/* cuMemAllocAsync then no longer allocates from the default pool. */
CUresult on_pool_selection(void)
{
    return forward_pool_call(get_call(), true);
}
