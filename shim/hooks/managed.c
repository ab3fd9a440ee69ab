/* Managed memory. */
#include "hooks.h"

#include "current_call.h"
#include "submit/allocate.h"
#include "submit/prefetch.h"

CUresult on_alloc_managed(CUdeviceptr *address, size_t size, unsigned flags)
{
    note_managed_memory(claim_call());
    return allocate_memory(get_call(), address, size, ALLOCATION_MANAGED,
                           flags == CU_MEM_ATTACH_GLOBAL ? 0 : MANAGED_HAS_STATE);
}

CUresult on_advise(CUdeviceptr address)
{
    note_managed_state(get_call(), address);
    return on_drains();
}

CUresult on_managed_batch(const CUdeviceptr *addresses, const size_t *, size_t count)
{
    for (size_t i = 0; addresses && i < count; i++)
        note_managed_state(get_call(), addresses[i]);
    return on_host_work();
}

CUresult on_prefetch(CUdeviceptr address)
{
    return on_managed_batch(&address, nullptr, 1);
}

CUresult on_attach(CUstream, CUdeviceptr address)
{
    return on_prefetch(address);
}

CUresult on_range_attribute(void *value, size_t, CUmem_range_attribute attribute,
                            CUdeviceptr address)
{
    return query_managed_range(get_call(), 1, &attribute, &value, address, 3);
}

CUresult on_range_attributes(void **values, size_t *, CUmem_range_attribute *attributes,
                             size_t count, CUdeviceptr address)
{
    return query_managed_range(get_call(), count, attributes, values, address, 4);
}
