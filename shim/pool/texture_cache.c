#include "texture_cache.h"

#include "driver/api.h"
#include "memory/allocation_map.h"
#include "sync/deferred.h"

/* An array's handle may be reused, and we would not know. */
static CUdeviceptr get_address(const CUDA_RESOURCE_DESC *resource)
{
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR)
        return resource->res.linear.devPtr;
    return resource->resType == CU_RESOURCE_TYPE_PITCH2D ? resource->res.pitch2D.devPtr : 0;
}

bool texture_make_key(const struct context *context, const CUDA_RESOURCE_DESC *resource,
                      const CUDA_TEXTURE_DESC *sampling, struct texture_key *key)
{
    struct allocation allocation = allocation_find(get_address(resource));

    memset(key, 0, sizeof *key);
    key->allocation_serial = allocation.serial;
    key->allocation_size = allocation.size;
    memcpy(&key->resource, resource, sizeof *resource);
    memcpy(&key->sampling, sampling, sizeof *sampling);
    return allocation.context == context && allocation_is_device_block(&allocation) &&
           !allocation.is_cached;
}

static struct texture *find_texture(struct texture_cache *cache, CUtexObject handle)
{
    for (struct texture *texture = cache->entries; texture < cache->entries + TEXTURE_RECORD_COUNT;
         texture++)
        if (texture->state != TEXTURE_UNUSED && texture->handle == handle)
            return texture;
    return nullptr;
}

static void set_state(struct texture_cache *cache, struct texture *texture,
                      typeof(texture->state) state)
{
    cache->cached_count += (state == TEXTURE_CACHED) - (texture->state == TEXTURE_CACHED);
    texture->state = state;
}

void texture_cache_remove(struct texture_cache *cache, CUtexObject handle)
{
    struct texture *texture = find_texture(cache, handle);

    if (texture)
        set_state(cache, texture, TEXTURE_UNUSED);
}

void texture_cache_add(struct texture_cache *cache, CUtexObject handle,
                       const struct texture_key *key)
{
    struct texture *texture;

    texture_cache_remove(cache, handle);
    do
        texture = &cache->entries[cache->next_index++ % TEXTURE_RECORD_COUNT];
    while (texture->state == TEXTURE_CACHED);
    texture->handle = handle;
    texture->state = TEXTURE_LIVE;
    memcpy(&texture->key, key, sizeof *key);
}

bool texture_cache_take(struct texture_cache *cache, const struct texture_key *key,
                        CUtexObject *handle)
{
    for (struct texture *texture = cache->entries; texture < cache->entries + TEXTURE_RECORD_COUNT;
         texture++) {
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unused bytes only cause a miss */
        if (texture->state == TEXTURE_CACHED && memcmp(&texture->key, key, sizeof *key) == 0) {
            set_state(cache, texture, TEXTURE_LIVE);
            *handle = texture->handle;
            return true;
        }
    }
    return false;
}

/* The lock is released, so the textures leave the cache first. */
static void evict_all(struct context *context, struct texture_cache *cache)
{
    CUtexObject handles[TEXTURE_RECORD_COUNT];
    unsigned count = 0;

    for (struct texture *texture = cache->entries; texture < cache->entries + TEXTURE_RECORD_COUNT;
         texture++) {
        if (texture->state == TEXTURE_CACHED) {
            handles[count++] = texture->handle;
            set_state(cache, texture, TEXTURE_UNUSED);
        }
    }
    drain_context(context);
    context_release(context);
    while (count)
        driver.cuTexObjectDestroy(handles[--count]);
    context_reacquire(context);
}

bool texture_cache_put(struct context *context, struct texture_cache *cache, CUtexObject handle)
{
    while (cache->cached_count >= MAX_CACHED_TEXTURES)
        evict_all(context, cache);

    struct texture *texture = find_texture(cache, handle);

    if (!texture || texture->state != TEXTURE_LIVE)
        return false;
    set_state(cache, texture, TEXTURE_CACHED);
    return true;
}

void texture_cache_evict(struct context *context, struct texture_cache *cache, CUtexObject handle)
{
    const struct texture *texture = find_texture(cache, handle);

    if (texture && texture->state == TEXTURE_CACHED)
        evict_all(context, cache);
}
