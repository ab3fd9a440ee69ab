/* The stream-ordered allocator. Only a device's default pool has attributes. */
#include <string.h>
#include <sys/param.h>

#include "context.h"
#include "device.h"
#include "memory.h"
#include "settings.h"
#include "stream.h"

struct CUmemPoolHandle_st {
    enum memory_kind kind;
    CUdevice device;
    struct pool_memory *memory; /* NULL unless it is a device's default pool */
};

static struct CUmemPoolHandle_st device_pool = {.kind = MEMORY_DEVICE},
                                 host_pool = {.kind = MEMORY_PINNED};
static CUmemoryPool selected_pools[MAX_DEVICES];

static CUmemoryPool get_default_pool(CUdevice device)
{
    static struct CUmemPoolHandle_st pools[MAX_DEVICES];

    pools[device] =
        (struct CUmemPoolHandle_st){MEMORY_DEVICE, device, memory_get_default_pool(device)};
    return &pools[device];
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device)
{
    ENTER(cuDeviceGetDefaultMemPool, NEEDS_INIT);
    TRY(device_check(device));
    *pool = get_default_pool(device);
    return CUDA_SUCCESS;
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType)
{
    ENTER(cuMemGetDefaultMemPool, NEEDS_INIT);
    bool is_on_device = location->type == CU_MEM_LOCATION_TYPE_DEVICE;
    if (is_on_device)
        TRY(device_check(location->id));
    *pool = is_on_device ? get_default_pool(location->id) : &host_pool;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    ENTER(cuMemPoolCreate, NEEDS_INIT);
    *pool = properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE ? &device_pool : &host_pool;
    return CUDA_SUCCESS;
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool)
{
    ENTER(cuDeviceSetMemPool, NEEDS_INIT);
    TRY(device_check(device));
    selected_pools[device] = pool;
    return CUDA_SUCCESS;
}

/* The documentation does not say that a capture allows these calls. */
static CUresult check_default_pool(CUmemoryPool pool)
{
    TRY(capture_check_unsafe_call());
    return pool && pool->memory ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    ENTER(cuMemPoolSetAttribute, NEEDS_INIT);
    TRY(check_default_pool(pool));
    if (attribute != CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        return CUDA_ERROR_NOT_SUPPORTED;
    pool->memory->release_threshold = *(const cuuint64_t *)value;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    ENTER(cuMemPoolGetAttribute, NEEDS_INIT);
    TRY(check_default_pool(pool));
    if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        *(cuuint64_t *)value = pool->memory->release_threshold;
    else if (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT)
        *(cuuint64_t *)value = pool->memory->live_bytes + pool->memory->idle_bytes;
    else
        return CUDA_ERROR_NOT_SUPPORTED;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t max_bytes)
{
    ENTER(cuMemPoolTrimTo, NEEDS_INIT);
    TRY(check_default_pool(pool));
    memory_trim_default_pool(pool->device, max_bytes);
    return CUDA_SUCCESS;
}

/* Nothing can import the result. */
CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData *, CUdeviceptr address)
{
    ENTER(cuMemPoolExportPointer, NEEDS_INIT);
    return memory_find((void *)address, 1) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/* Idle memory is reused as it is, and only the rest reads as zero. */
static CUresult allocate_in_default_pool(CUdeviceptr *address, size_t size, CUmemoryPool pool)
{
    struct pool_memory *memory = pool->memory;
    size_t reused_bytes = MIN(size, memory->idle_bytes);

    memory_trim_default_pool(pool->device, memory->live_bytes + memory->idle_bytes - reused_bytes);
    TRY(memory_allocate(address, size, MEMORY_DEVICE));
    memset((void *)*address, 0xa5, reused_bytes);
    memory_find((void *)*address, 1)->is_in_default_pool = true;
    memory->live_bytes += size;
    if (reused_bytes < size)
        entry_log("map");
    return CUDA_SUCCESS;
}

/* A NULL `pool` is the device's current one. */
static CUresult allocate_in_order(CUdeviceptr *address, size_t size, CUmemoryPool pool,
                                  CUstream stream)
{
    TRY(stream_find(stream, &stream));

    CUdevice device = stream->handle.context->device;
    if (!pool)
        pool = selected_pools[device] ? selected_pools[device] : get_default_pool(device);
    return pool->memory ? allocate_in_default_pool(address, size, pool)
                        : memory_allocate(address, size, pool->kind);
}

/* Waits for the stream, where the real driver would only follow it. */
static CUresult free_in_order(CUdeviceptr address, CUstream stream)
{
    TRY(stream_find(stream, &stream));
    TRY(stream_wait(stream));

    struct block *block = memory_find_start((void *)address, ORIGIN_ALLOCATED);
    if (!block || block->kind != MEMORY_DEVICE)
        return CUDA_ERROR_INVALID_VALUE;
    memory_free_to_pool(block);
    return CUDA_SUCCESS;
}

STREAM_ENTRY(cuMemAllocAsync, _ptsz, (CUdeviceptr * address, size_t size, CUstream stream),
             allocate_in_order(address, size, NULL, stream))
STREAM_ENTRY(cuMemAllocFromPoolAsync, _ptsz,
             (CUdeviceptr * address, size_t size, CUmemoryPool pool, CUstream stream),
             allocate_in_order(address, size, pool, stream))
STREAM_ENTRY(cuMemFreeAsync, _ptsz, (CUdeviceptr address, CUstream stream),
             free_in_order(address, stream))
