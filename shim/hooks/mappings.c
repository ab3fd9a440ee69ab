/* Stream-ordered and virtual memory, and memory that is exported or imported. */
#include "hooks.h"

#include "current_call.h"
#include "submit/forward.h"
#include "submit/mappings.h"
#include "submit/sharing.h"

CUresult on_pool_query(CUmemoryPool *pool, const CUmemLocation *location, CUmemAllocationType type)
{
    return open_memory_pool(get_call(), pool, location, type);
}

CUresult on_pool_create(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    if (!properties)
        return forward_call(get_call());
    return open_memory_pool(get_call(), pool, &properties->location, properties->allocType);
}

CUresult on_alloc_async(CUdeviceptr *address, size_t size)
{
    return allocate_in_stream_order(claim_call(), address, size, nullptr);
}

CUresult on_alloc_from_pool(CUdeviceptr *address, size_t size, CUmemoryPool pool)
{
    return allocate_in_stream_order(claim_call(), address, size, pool);
}

CUresult on_handle_import(void)
{
    return import_allocation_handle(get_call());
}

CUresult on_map(CUdeviceptr address, size_t size, size_t, CUmemGenericAllocationHandle handle)
{
    return map_virtual_memory(get_call(), address, size, handle);
}

CUresult on_set_access(CUdeviceptr address, size_t size, const CUmemAccessDesc *descriptors,
                       size_t count)
{
    return set_virtual_memory_access(get_call(), address, size, descriptors, count);
}

CUresult on_unmap(CUdeviceptr address, size_t size)
{
    return unmap_virtual_memory(get_call(), address, size);
}

CUresult on_export(void *, CUdeviceptr address)
{
    return export_memory(get_call(), address, 1, 1);
}

CUresult on_range_export(void *, CUdeviceptr address, size_t size)
{
    return export_memory(get_call(), address, 1, size);
}

CUresult on_pointer_set_attribute(const void *, CUpointer_attribute, CUdeviceptr address)
{
    return export_memory(get_call(), address, 2, 1);
}

CUresult on_import(CUdeviceptr *address)
{
    return import_memory(get_call(), address);
}

CUresult on_import_close(CUdeviceptr address)
{
    return close_imported_memory(get_call(), address);
}
