#include "mappings.h"

#include "allocate.h"
#include "base/hazards.h"
#include "base/tree.h"
#include "default_pool.h"
#include "drain.h"
#include "driver/api.h"
#include "forward.h"
#include "memory/endpoint.h"
#include "sharing.h"
#include "submit.h"

static struct {
    pthread_mutex_t mutex;
    void *host_visible_pools; /* a reused handle only makes device memory count as host-visible */
    atomic_bool has_imported_handle;
} mappings = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void record_mapping(struct allocation allocation)
{
    if (process_is_active())
        record_allocation(allocation);
}

static bool is_device_memory(const CUmemLocation *location, CUmemAllocationType type)
{
    return location && location->type == CU_MEM_LOCATION_TYPE_DEVICE &&
           type == CU_MEM_ALLOCATION_TYPE_PINNED;
}

CUresult open_memory_pool(struct api_call *call, const CUmemoryPool *pool,
                          const CUmemLocation *location, CUmemAllocationType type)
{
    CUresult result = forward_call(call);

    if (result != CUDA_SUCCESS || is_device_memory(location, type))
        return result;
    pthread_mutex_lock(&mappings.mutex);

    bool is_added = tree_add_key(&mappings.host_visible_pools, *pool);

    pthread_mutex_unlock(&mappings.mutex);
    if (!is_added)
        disable_drain_and_log(call->context, "out of memory");
    return result;
}

static bool is_host_visible_pool(CUmemoryPool pool)
{
    pthread_mutex_lock(&mappings.mutex);

    bool is_host_visible = tree_find(&mappings.host_visible_pools, pool);

    pthread_mutex_unlock(&mappings.mutex);
    return is_host_visible;
}

CUresult allocate_in_stream_order(struct api_call *call, const CUdeviceptr *address, size_t size,
                                  CUmemoryPool pool)
{
    bool is_host_visible = pool && is_host_visible_pool(pool);
    bool is_default = uses_default_pool(call, pool);
    CUresult result = is_default
                          ? allocate_from_default_pool(call, address, size)
                          : submit_work(call, is_host_visible ? REASON_HOST_WORK : REASON_NONE);

    /* A captured allocation belongs to its graph, which can free it with no call. */
    if (result == CUDA_SUCCESS && (is_host_visible || !process.capture_count))
        record_mapping((struct allocation){.start = *address,
                                           .size = size,
                                           .kind = is_host_visible ? ALLOCATION_HOST_MAPPED
                                                                   : ALLOCATION_MAPPED,
                                           .is_in_default_pool = is_default});
    return result;
}

CUresult import_allocation_handle(struct api_call *call)
{
    CUresult result = forward_call(call);

    if (result == CUDA_SUCCESS)
        mappings.has_imported_handle = true;
    return result;
}

/* A handle can be exported at any time, and then has no address to tell us. */
CUresult map_virtual_memory(struct api_call *call, CUdeviceptr address, size_t size,
                            CUmemGenericAllocationHandle handle)
{
    CUresult result = drain_and_forward(call);
    CUmemAllocationProp properties = {};

    if (result != CUDA_SUCCESS)
        return result;
    driver.cuMemGetAllocationPropertiesFromHandle(&properties, handle);
    record_mapping((struct allocation){
        .start = address,
        .size = size,
        .kind = is_device_memory(&properties.location, properties.type) ? ALLOCATION_MAPPED
                                                                        : ALLOCATION_HOST_MAPPED,
        .flags = properties.location.id,
        .is_shared = properties.requestedHandleTypes ||
                     properties.allocFlags.gpuDirectRDMACapable || mappings.has_imported_handle});
    return result;
}

static bool admits_peers(const struct allocation *allocation, const CUmemAccessDesc *descriptors,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (descriptors[i].flags != CU_MEM_ACCESS_FLAGS_PROT_NONE &&
            (descriptors[i].location.type != CU_MEM_LOCATION_TYPE_DEVICE ||
             (unsigned)descriptors[i].location.id != allocation->flags))
            return true;
    return false;
}

CUresult set_virtual_memory_access(struct api_call *call, CUdeviceptr address, size_t size,
                                   const CUmemAccessDesc *descriptors, size_t count)
{
    CUresult result = drain_and_forward(call);

    for (CUdeviceptr next = address; result == CUDA_SUCCESS && next - address < size;) {
        struct allocation allocation = allocation_find(next);

        if (!allocation.size)
            break;
        if (allocation.kind == ALLOCATION_MAPPED && !allocation.is_shared &&
            admits_peers(&allocation, descriptors, count))
            note_peer_access(call->context);
        next = allocation.start + allocation.size;
    }
    return result;
}

/* The address stays reserved, so no other thread's allocation can take it meanwhile. */
CUresult unmap_virtual_memory(struct api_call *call, CUdeviceptr address, size_t size)
{
    CUresult result = drain_and_forward(call);

    if (result == CUDA_SUCCESS)
        allocations_remove_mappings(address, size);
    return result;
}

CUresult import_memory(struct api_call *call, const CUdeviceptr *address)
{
    CUresult result = drain_and_forward(call);
    CUdeviceptr start;
    size_t size;

    if (result != CUDA_SUCCESS)
        return result;
    if (driver.cuMemGetAddressRange(&start, &size, *address) == CUDA_SUCCESS)
        record_mapping((struct allocation){
            .start = start, .size = size, .kind = ALLOCATION_MAPPED, .is_shared = true});
    else
        hazard_keep_waits(REASON_SHARED);
    return result;
}

/* The driver counts how often a handle has been opened. */
CUresult close_imported_memory(struct api_call *call, CUdeviceptr address)
{
    struct allocation allocation = allocation_find(address);
    CUresult result = drain_and_forward(call);

    if (result == CUDA_SUCCESS && query_memory_side(address) == SIDE_HOST &&
        allocation_find(address).serial == allocation.serial)
        allocations_remove_mappings(address, 1);
    return result;
}
