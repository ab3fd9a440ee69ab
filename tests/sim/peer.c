#include "peer.h"

#include "context.h"
#include "device.h"
#include "memory.h"

/* Belongs to the accessing context. A reset of the peer changes its id, which ends the access. */
struct peer_mapping {
    struct handle handle;
    unsigned long long peer_id;
};

static struct handle_kind mapping_kind = {.size = sizeof(struct peer_mapping)};

static struct peer_mapping *find_mapping(CUcontext context, CUcontext peer)
{
    struct handle *object;

    LIST_FOREACH (object, &context->objects, link)
        if (handle_is(object, &mapping_kind) &&
            ((struct peer_mapping *)object)->peer_id == peer->id)
            return (struct peer_mapping *)object;
    return nullptr;
}

bool peer_is_accessible(CUcontext context, const void *address)
{
    const struct block *block = memory_find(address, 1);

    return !block || block->kind != MEMORY_DEVICE || block->origin != ORIGIN_ALLOCATED ||
           block->handle.context == context || find_mapping(context, block->handle.context);
}

CUresult cuDeviceCanAccessPeer(int *can_access, CUdevice device, CUdevice peer)
{
    ENTER(cuDeviceCanAccessPeer, NEEDS_INIT);
    TRY(device_check(device));
    TRY(device_check(peer));
    *can_access = device != peer;
    return CUDA_SUCCESS;
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    ENTER(cuCtxEnablePeerAccess, NEEDS_CONTEXT);
    CUcontext context = context_current();

    if (flags != 0)
        return CUDA_ERROR_INVALID_VALUE;
    if (!context_is_active(peer) || peer == context)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (peer->device == context->device)
        return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
    if (find_mapping(context, peer))
        return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;

    struct peer_mapping *mapping = handle_create(&mapping_kind, context);
    mapping->peer_id = peer->id;
    return CUDA_SUCCESS;
}

CUresult cuCtxDisablePeerAccess(CUcontext peer)
{
    ENTER(cuCtxDisablePeerAccess, NEEDS_CONTEXT);
    if (!context_is_active(peer))
        return CUDA_ERROR_INVALID_CONTEXT;

    struct peer_mapping *mapping = find_mapping(context_current(), peer);
    if (!mapping)
        return CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
    handle_destroy(mapping);
    return CUDA_SUCCESS;
}
