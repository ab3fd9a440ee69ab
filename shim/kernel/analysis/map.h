/* A hash table in a workspace, from a pair of an owner and a key to a value. All zero is empty. */
#ifndef SLIPSTREAM_ANALYSIS_MAP_H
#define SLIPSTREAM_ANALYSIS_MAP_H

#include "workspace.h"

struct map {
    struct map_entry **buckets;
    size_t bucket_count; /* 0 or a power of two */
    size_t entry_count;
};

/* Returns the `value_size` bytes for the key, which are zero if it is new, and never move. The map
 * refers to `key.data`. With `key.size` 0, that pointer itself is the key. */
[[gnu::returns_nonnull]] void *map_insert(struct workspace *workspace, struct map *map,
                                          const void *owner, struct bytes key, size_t value_size);

/* Returns NULL if the key is absent. */
void *map_find(struct workspace *workspace, const struct map *map, const void *owner,
               struct bytes key);

static inline struct bytes make_pointer_key(const void *pointer)
{
    return (struct bytes){pointer, 0};
}

#endif
