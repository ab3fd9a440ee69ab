/* Virtual memory management. A handle has no memory of its own, so mappings cannot alias. */
#include <stdlib.h>
#include <sys/mman.h>

#include "memory.h"

CUresult cuMemAddressReserve(CUdeviceptr *address, size_t size, size_t, CUdeviceptr,
                             unsigned long long)
{
    ENTER(cuMemAddressReserve, NEEDS_INIT);
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *address = (CUdeviceptr)mapping;
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t,
                     const CUmemAllocationProp *properties, unsigned long long)
{
    ENTER(cuMemCreate, NEEDS_INIT);
    CUmemAllocationProp *copy = malloc(sizeof *copy);
    if (!copy)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *copy = *properties;
    *handle = (CUmemGenericAllocationHandle)copy;
    return CUDA_SUCCESS;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    ENTER(cuMemRelease, NEEDS_INIT);
    free((void *)handle);
    return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle)
{
    ENTER(cuMemGetAllocationPropertiesFromHandle, NEEDS_INIT);
    *properties = *(const CUmemAllocationProp *)handle;
    return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr address, size_t size, size_t, CUmemGenericAllocationHandle handle,
                  unsigned long long)
{
    ENTER(cuMemMap, NEEDS_CONTEXT);
    bool is_device =
        ((const CUmemAllocationProp *)handle)->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
    if (memory_find((void *)address, size))
        return CUDA_ERROR_INVALID_VALUE;
    memory_adopt((void *)address, size, is_device ? MEMORY_DEVICE : MEMORY_PINNED, ORIGIN_MAPPED);
    return CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t, const CUmemAccessDesc *, size_t)
{
    ENTER(cuMemSetAccess, NEEDS_INIT);
    return memory_find_start((void *)address, ORIGIN_MAPPED) ? CUDA_SUCCESS
                                                             : CUDA_ERROR_INVALID_VALUE;
}

/* Unlike a free, this waits for nothing. */
CUresult cuMemUnmap(CUdeviceptr address, size_t)
{
    ENTER(cuMemUnmap, NEEDS_INIT);
    struct block *block = memory_find_start((void *)address, ORIGIN_MAPPED);
    if (!block)
        return CUDA_ERROR_INVALID_VALUE;
    handle_destroy(block);
    return CUDA_SUCCESS;
}
