#include "exposure_cache.h"

#include "base/tuning.h"

#include <stdlib.h>

/* A key is the grid, the block, and the argument words on which the ranges depend. */
#define CONFIG_WORDS 6

struct exposure_cache {
    const struct kernel_summary *summary;
    unsigned oldest_index;
    uint64_t hashes[EXPOSURE_CACHE_ENTRIES];
    struct cached_exposure entries[EXPOSURE_CACHE_ENTRIES];
    uint32_t keys[]; /* one for each entry, and then the one that is being looked up */
};

static size_t count_key_words(const struct kernel_summary *summary)
{
    return CONFIG_WORDS + summary->input_count;
}

struct exposure_cache *exposure_cache_create(const struct kernel_summary *summary)
{
    struct exposure_cache *cache =
        calloc(1, sizeof *cache +
                      (EXPOSURE_CACHE_ENTRIES + 1) * count_key_words(summary) * sizeof(uint32_t));

    if (cache)
        cache->summary = summary;
    return cache;
}

static uint32_t *get_key(struct exposure_cache *cache, unsigned index)
{
    return cache->keys + index * count_key_words(cache->summary);
}

/* Returns the key's hash. */
static uint64_t make_key(const struct kernel_summary *summary, const struct launch_values *launch,
                         uint32_t *key)
{
    uint64_t hash = 0;

    memcpy(key, launch->grid, sizeof launch->grid);
    memcpy(key + COUNT_OF(launch->grid), launch->block, sizeof launch->block);
    for (unsigned i = 0; i < summary->input_count; i++)
        memcpy(&key[CONFIG_WORDS + i], (const char *)launch->arguments + summary->input_offsets[i],
               sizeof *key);
    for (size_t i = 0; i < count_key_words(summary); i++)
        hash = hash * 5 + key[i];
    return hash;
}

struct cached_exposure *exposure_cache_get_entry(struct exposure_cache *cache,
                                                 const struct launch_values *launch)
{
    uint32_t *key = get_key(cache, EXPOSURE_CACHE_ENTRIES);
    size_t key_size = count_key_words(cache->summary) * sizeof *key;
    uint64_t hash = make_key(cache->summary, launch, key);

    for (unsigned i = 0; i < EXPOSURE_CACHE_ENTRIES; i++)
        if (cache->hashes[i] == hash && memcmp(get_key(cache, i), key, key_size) == 0)
            return &cache->entries[i];

    unsigned index = cache->oldest_index++ % EXPOSURE_CACHE_ENTRIES;

    memcpy(get_key(cache, index), key, key_size);
    cache->hashes[index] = hash;
    cache->entries[index].version = cache->entries[index].footprint.version = 0;
    return &cache->entries[index];
}
