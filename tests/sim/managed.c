#include "managed.h"

#include "memory.h"
#include "settings.h"
#include "stream.h"

/* Each prefetch serves one launch, as if the host touched the memory after every launch. */
static const struct block *prefetched_block;

uint64_t prefetch_take_fault_cost(const void *address)
{
    const struct block *block = settings()->plain_cost_ms ? memory_find(address, 1) : nullptr;

    if (!block || block->kind != MEMORY_MANAGED)
        return 0;

    bool is_prefetched = block == prefetched_block;

    prefetched_block = nullptr;
    return is_prefetched ? 0 : settings()->plain_cost_ms;
}

static struct block *find_managed(CUdeviceptr address, size_t size)
{
    struct block *block = memory_find((void *)address, 1);
    return block && block->kind == MEMORY_MANAGED && memory_holds((void *)address, size) ? block
                                                                                         : NULL;
}

/* The advice covers the whole block. */
CUresult cuMemAdvise_v2(CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation)
{
    ENTER(cuMemAdvise_v2, NEEDS_CONTEXT);
    struct block *block = find_managed(address, size);
    if (!block || advice != CU_MEM_ADVISE_SET_READ_MOSTLY)
        return CUDA_ERROR_INVALID_VALUE;
    block->is_read_mostly = true;
    return CUDA_SUCCESS;
}

CUresult cuMemRangeGetAttribute(void *value, size_t value_size, CUmem_range_attribute attribute,
                                CUdeviceptr address, size_t size)
{
    ENTER(cuMemRangeGetAttribute, NEEDS_CONTEXT);
    const struct block *block = find_managed(address, size);
    if (!block || value_size != sizeof(int))
        return CUDA_ERROR_INVALID_VALUE;
    if (attribute == CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY)
        *(int *)value = block->is_read_mostly;
    else if (attribute == CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION)
        *(int *)value = block->is_prefetched ? 0 : CU_DEVICE_INVALID;
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

/* It restricts no access here. */
static CUresult attach(CUstream stream, CUdeviceptr address, size_t size)
{
    TRY(stream_find(stream, &stream));
    return find_managed(address, size) ? stream_submit_barrier(stream, (struct mark){0})
                                       : CUDA_ERROR_INVALID_VALUE;
}

STREAM_ENTRY(cuStreamAttachMemAsync, _ptsz,
             (CUstream stream, CUdeviceptr address, size_t size, unsigned),
             attach(stream, address, size))

static CUresult prefetch(CUdeviceptr address, size_t size, unsigned flags, CUstream stream)
{
    TRY(stream_find(stream, &stream));

    struct block *block = find_managed(address, size);

    if (flags || !size || !block)
        return CUDA_ERROR_INVALID_VALUE;
    block->is_prefetched = true;
    prefetched_block = block;
    entry_log("prefetch %zu", size);
    return stream_submit(stream,
                         &(struct work){.kind = WORK_MARKER, .cost_ms = settings()->tuned_cost_ms});
}

STREAM_ENTRY(cuMemPrefetchAsync_v2, _ptsz,
             (CUdeviceptr address, size_t size, CUmemLocation, unsigned flags, CUstream stream),
             prefetch(address, size, flags, stream))
