#include "textures.h"

#include "forward.h"
#include "pool/pool.h"

static bool may_cache(const struct api_call *call)
{
    return call->context && pool_is_enabled(call->context);
}

CUresult create_texture(struct api_call *call, CUtexObject *handle,
                        const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *sampling)
{
    struct texture_key key;

    if (!handle || !resource || !sampling || !may_cache(call) ||
        !texture_make_key(call->context, resource, sampling, &key))
        return forward_call(call);

    struct texture_cache *cache = &call->context->pool->textures;

    if (texture_cache_take(cache, &key, handle))
        return CUDA_SUCCESS;

    CUresult result = forward_call(call);

    if (result == CUDA_SUCCESS)
        texture_cache_add(cache, *handle, &key);
    return result;
}

CUresult destroy_texture(struct api_call *call, CUtexObject handle)
{
    if (!call->context)
        return drain_and_forward(call);

    struct texture_cache *cache = &call->context->pool->textures;

    if (may_cache(call) && texture_cache_put(call->context, cache, handle))
        return CUDA_SUCCESS;
    texture_cache_evict(call->context, cache, handle);
    texture_cache_remove(cache, handle);
    return drain_and_forward(call);
}

CUresult query_texture(struct api_call *call, CUtexObject handle)
{
    if (call->context)
        texture_cache_evict(call->context, &call->context->pool->textures, handle);
    return forward_call(call);
}
