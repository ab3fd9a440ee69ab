/* Queries about memory, and descriptors that take an address to the device. */
#include "hooks.h"

#include "base/hazards.h"
#include "current_call.h"
#include "memory/endpoint.h"
#include "memory/reach.h"
#include "submit/forward.h"
#include "submit/sharing.h"
#include "submit/textures.h"

CUresult on_memory_info(size_t *free_bytes)
{
    return query_free_memory(get_call(), free_bytes);
}

CUresult on_pointer_attributes(unsigned count, const CUpointer_attribute *attributes, void **values,
                               CUdeviceptr address)
{
    return query_pointer_attributes(get_call(), count, attributes, values, address, 3);
}

CUresult on_pointer_attribute(void *value, CUpointer_attribute attribute, CUdeviceptr address)
{
    return query_pointer_attributes(get_call(), 1, &attribute, &value, address, 2);
}

CUresult on_address_range(CUdeviceptr *, size_t *size, CUdeviceptr address)
{
    CUresult result = forward_with_address(get_call(), address, 2);

    if (result == CUDA_SUCCESS)
        hide_padding(address, size);
    return result;
}

CUresult on_pinned_query(void *, void *address)
{
    return forward_with_address(get_call(), (uintptr_t)address, 1);
}

static void note_managed_variable(void)
{
    reach_note_managed_variable();
    note_managed_memory(get_call());
}

/* The host cannot touch a __managed__ variable without first asking for its address. */
CUresult on_variable(CUdeviceptr *address)
{
    CUresult result = forward_call(get_call());

    if (result == CUDA_SUCCESS && address && query_memory_side(*address) != SIDE_DEVICE)
        note_managed_variable();
    return result;
}

CUresult on_managed_variable(void)
{
    CUresult result = forward_call(get_call());

    if (result == CUDA_SUCCESS)
        note_managed_variable();
    return result;
}

CUresult on_texture_create(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view)
{
    struct api_call *call = claim_call(); /* a claimed context tells whether the device has HMM */

    if (resource && resource->resType == CU_RESOURCE_TYPE_LINEAR)
        reach_note_descriptor(resource->res.linear.devPtr);
    if (resource && resource->resType == CU_RESOURCE_TYPE_PITCH2D)
        reach_note_descriptor(resource->res.pitch2D.devPtr);
    return view ? forward_call(call) : create_texture(call, texture, resource, sampling);
}

CUresult on_texture_destroy(CUtexObject texture)
{
    return destroy_texture(get_call(), texture);
}

CUresult on_texture_query(void *, CUtexObject texture)
{
    return query_texture(get_call(), texture);
}

CUresult on_tensor_map_address(CUtensorMap *, void *address)
{
    struct api_call *call = claim_call();

    hazard_set(HAZARD_TENSOR_MAPS);
    reach_note_descriptor((uintptr_t)address);
    return forward_call(call);
}

CUresult on_tensor_map(CUtensorMap *map, CUtensorMapDataType, cuuint32_t, void *address)
{
    return on_tensor_map_address(map, address);
}
