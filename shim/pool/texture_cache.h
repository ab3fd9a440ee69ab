/* Texture objects that the program has destroyed, kept for the next request with the same
 * descriptors. Destroying one in the driver needs a drain, since deferred work may use it. */
#ifndef SLIPSTREAM_TEXTURE_CACHE_H
#define SLIPSTREAM_TEXTURE_CACHE_H

#include "base/tuning.h"
#include "driver/context.h"

/* Compared bytewise. The driver has accepted the descriptors for that very allocation. */
struct texture_key {
    size_t allocation_serial, allocation_size;
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampling;
};

/* All zero is the initial state. */
struct texture_cache {
    struct texture {
        CUtexObject handle;
        enum { TEXTURE_UNUSED, TEXTURE_LIVE, TEXTURE_CACHED } state;
        struct texture_key key;
    } entries[TEXTURE_RECORD_COUNT];
    unsigned next_index, cached_count;
};

/* Returns false unless the texture lies in a live device allocation of `context`. */
bool texture_make_key(const struct context *context, const CUDA_RESOURCE_DESC *resource,
                      const CUDA_TEXTURE_DESC *sampling, struct texture_key *key);

/* Records a texture that the driver has created. This may displace the record of another. */
void texture_cache_add(struct texture_cache *cache, CUtexObject handle,
                       const struct texture_key *key);

bool texture_cache_take(struct texture_cache *cache, const struct texture_key *key,
                        CUtexObject *handle);

/* Returns false if the texture must go to the driver. May release the lock. */
bool texture_cache_put(struct context *context, struct texture_cache *cache, CUtexObject handle);

/* Call before the driver gets `handle`, so that it answers as for a destroyed texture if that is
 * cached. May release the lock. */
void texture_cache_evict(struct context *context, struct texture_cache *cache, CUtexObject handle);

/* Call before the driver destroys a live texture. */
void texture_cache_remove(struct texture_cache *cache, CUtexObject handle);

#endif
