/* Texture objects on linear memory. All those on one address have the same handle. */
#include "context.h"
#include "image.h"
#include "memory.h"
#include "stream.h"

enum { MAX_TEXTURES = 128 };

static struct texture {
    CUtexObject handle;
    unsigned long long context_id; /* 0 in an unused element */
    CUDA_RESOURCE_DESC resource;
} textures[MAX_TEXTURES];

static struct texture *find_texture(CUtexObject handle, unsigned long long context_id)
{
    for (struct texture *texture = textures; texture < textures + MAX_TEXTURES; texture++)
        if (texture->handle == handle && texture->context_id == context_id)
            return texture;
    return NULL;
}

CUresult cuTexObjectCreate(CUtexObject *handle, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *, const CUDA_RESOURCE_VIEW_DESC *)
{
    ENTER(cuTexObjectCreate, NEEDS_CONTEXT);
    if (resource->resType != CU_RESOURCE_TYPE_LINEAR)
        return CUDA_ERROR_NOT_SUPPORTED;
    if (!memory_holds((void *)resource->res.linear.devPtr, resource->res.linear.sizeInBytes))
        return CUDA_ERROR_INVALID_VALUE;

    struct texture *texture = find_texture(0, 0);
    if (!texture)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *handle = SIM_TEXTURE_ADDRESS(resource->res.linear.devPtr);
    *texture = (struct texture){*handle, context_current()->id, *resource};
    return CUDA_SUCCESS;
}

/* It does not wait for kernels that use the texture. */
CUresult cuTexObjectDestroy(CUtexObject handle)
{
    ENTER(cuTexObjectDestroy, NEEDS_CONTEXT);
    struct texture *texture = find_texture(handle, context_current()->id);
    if (!texture)
        return CUDA_ERROR_INVALID_VALUE;
    if (!mark_has_passed(queue_end(stream_get_default(context_current())->queue)))
        entry_log("early destroy");
    *texture = (struct texture){0};
    return CUDA_SUCCESS;
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUtexObject handle)
{
    ENTER(cuTexObjectGetResourceDesc, NEEDS_CONTEXT);
    const struct texture *texture = find_texture(handle, context_current()->id);
    if (!texture)
        return CUDA_ERROR_INVALID_VALUE;
    *resource = texture->resource;
    return CUDA_SUCCESS;
}
