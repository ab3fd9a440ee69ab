/* Questions about an address. */
#include <string.h>

#include "context.h"
#include "memory.h"

#define ANSWER(type, value) (memcpy(data, &(type){value}, sizeof(type)), CUDA_SUCCESS)

static CUmemorytype type_of(enum memory_kind kind)
{
    if (kind == MEMORY_PAGEABLE)
        return 0;
    return kind == MEMORY_PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

static CUresult get_attribute(void *data, CUpointer_attribute attribute, CUdeviceptr address)
{
    static const struct block unknown = {.kind = MEMORY_PAGEABLE};
    const struct block *found = memory_find((void *)address, 1), *block = found ? found : &unknown;

    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return ANSWER(CUcontext, block->handle.context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return ANSWER(unsigned, type_of(block->kind));
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return ANSWER(CUdeviceptr, found ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return ANSWER(CUdeviceptr, block->kind == MEMORY_DEVICE ? 0 : address);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
        return ANSWER(unsigned, block->sync_memops);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
        return ANSWER(unsigned long long, block->id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return ANSWER(unsigned, block->kind == MEMORY_MANAGED);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return ANSWER(int, found ? block->handle.context->device : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return ANSWER(void *, block->start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        return ANSWER(size_t, block->size);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr address)
{
    ENTER(cuPointerGetAttribute, NEEDS_INIT);
    if (!memory_find((void *)address, 1))
        return CUDA_ERROR_INVALID_VALUE;
    return get_attribute(data, attribute, address);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **data,
                                CUdeviceptr address)
{
    ENTER(cuPointerGetAttributes, NEEDS_INIT);
    for (unsigned i = 0; i < count; i++)
        TRY(get_attribute(data[i], attributes[i], address));
    return CUDA_SUCCESS;
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                               CUdeviceptr address)
{
    ENTER(cuPointerSetAttribute, NEEDS_INIT);
    struct block *block = memory_find((void *)address, 1);
    if (!block || attribute != CU_POINTER_ATTRIBUTE_SYNC_MEMOPS)
        return CUDA_ERROR_INVALID_VALUE;
    block->sync_memops = *(const unsigned *)value != 0;
    return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *size, CUdeviceptr address)
{
    ENTER(cuMemGetAddressRange_v2, NEEDS_CONTEXT);
    const struct block *block = memory_find((void *)address, 1);
    if (!block)
        return CUDA_ERROR_NOT_FOUND;
    if (start)
        *start = (CUdeviceptr)block->start;
    if (size)
        *size = block->size;
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *mapped, void *address, unsigned flags)
{
    ENTER(cuMemHostGetDevicePointer_v2, NEEDS_CONTEXT);
    if (flags != 0 || memory_kind_of(address) != MEMORY_PINNED)
        return CUDA_ERROR_INVALID_VALUE;
    *mapped = (CUdeviceptr)address;
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetFlags(unsigned *flags, void *address)
{
    ENTER(cuMemHostGetFlags, NEEDS_CONTEXT);
    if (memory_kind_of(address) != MEMORY_PINNED)
        return CUDA_ERROR_INVALID_VALUE;
    *flags = memory_find(address, 1)->host_flags;
    return CUDA_SUCCESS;
}

CUresult cuTensorMapReplaceAddress(CUtensorMap *map, void *address)
{
    ENTER(cuTensorMapReplaceAddress, NEEDS_CONTEXT);
    memcpy(map, (const void *)&address, sizeof address);
    return CUDA_SUCCESS;
}
