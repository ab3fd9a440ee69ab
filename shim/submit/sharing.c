#include "sharing.h"

#include "base/hazards.h"
#include "drain.h"
#include "forward.h"
#include "memory/endpoint.h"
#include "memory/reach.h"
#include "pool/size_classes.h"

/* An eviction after the call could wait for work that we do not track. */
CUresult forward_and_disable(struct api_call *call, const char *reason)
{
    evict_idle_pools(call->context);
    quiesce_all_contexts(call->context);

    CUresult result = forward_call(call);

    if (result == CUDA_SUCCESS) {
        process_disable(reason);
        quiesce_all_contexts(call->context);
    }
    return result;
}

/* What a transport asks before it lets another process or a network card access the memory. cuFFT
 * asks too, and shares nothing. */
static bool precedes_sharing(CUpointer_attribute attribute)
{
    return attribute == CU_POINTER_ATTRIBUTE_BUFFER_ID ||
           attribute == CU_POINTER_ATTRIBUTE_P2P_TOKENS ||
           attribute == CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID ||
           attribute == CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE ||
           attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS;
}

/* A registration cache takes an unchanged buffer id to mean that the memory was never freed, so a
 * shared allocation stays out of the pool. Draining also finishes its zero fill. */
static void note_shared_range(struct context *held, CUdeviceptr address, size_t size)
{
    size_t offset = 0;

    for (size_t step = 1; offset < size && step; offset += step)
        step = allocation_set_shared(address + offset);
    if (offset < size && query_memory_side(address + offset) != SIDE_HOST)
        hazard_keep_waits(REASON_SHARED);
    else if (!offset)
        return;
    reach_note_sharing();
    quiesce_all_contexts(held);
}

CUresult export_memory(struct api_call *call, CUdeviceptr address, int address_index, size_t size)
{
    CUresult result = forward_with_address(call, address, address_index);

    if (result != CUDA_SUCCESS)
        return result;
    size_classes_disable(); /* padding cannot be hidden from another process */
    note_shared_range(call->context, address, size);
    return result;
}

CUresult query_pointer_attributes(struct api_call *call, unsigned count,
                                  const CUpointer_attribute *attributes, void **values,
                                  CUdeviceptr address, int address_index)
{
    CUresult result = forward_with_address(call, address, address_index);
    bool may_share = false;

    for (unsigned i = 0; result == CUDA_SUCCESS && i < count; i++) {
        may_share |= precedes_sharing(attributes[i]);
        if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
            hide_padding(address, values[i]);
    }
    if (may_share)
        note_shared_range(call->context, address, 1);
    return result;
}

/* Any kernel may then access another context's memory, or spin on it. */
void note_peer_access(struct context *held)
{
    if (hazard_is_set(HAZARD_PEER_ACCESS))
        return;
    hazard_set(HAZARD_PEER_ACCESS);
    hazard_keep_waits(REASON_PEER_ACCESS);
    quiesce_all_contexts(held);
}

CUresult enable_peer_access(struct api_call *call)
{
    CUresult result = drain_and_forward(call);

    /* Opening an IPC handle may have enabled it. */
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED)
        note_peer_access(call->context);
    return result;
}
