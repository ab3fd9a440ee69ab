#include "map.h"

struct map_entry {
    struct map_entry *next;
    const void *owner;
    struct bytes key;
    uint64_t hash;
    uint64_t value[];
};

static uint64_t hash_key(const void *owner, struct bytes key)
{
    return mix_hash(mix_hash(0, (uintptr_t)owner),
                    key.size != 0 ? hash_bytes(key) : (uintptr_t)key.data);
}

static bool has_key(const struct map_entry *entry, const void *owner, struct bytes key)
{
    return entry->owner == owner &&
           (key.size != 0 ? equals_bytes(entry->key, key)
                          : entry->key.size == 0 && entry->key.data == key.data);
}

void *map_find(struct workspace *workspace, const struct map *map, const void *owner,
               struct bytes key)
{
    if (map->bucket_count == 0)
        return nullptr;
    uint64_t hash = hash_key(owner, key);
    for (struct map_entry *entry = map->buckets[hash & (map->bucket_count - 1)]; entry;
         entry = entry->next) {
        if (entry->hash == hash && has_key(entry, owner, key))
            return entry->value;
        charge_work(workspace, 1);
    }
    return nullptr;
}

static void link_entry(struct map *map, struct map_entry *entry)
{
    struct map_entry **bucket = &map->buckets[entry->hash & (map->bucket_count - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow_buckets(struct workspace *workspace, struct map *map)
{
    struct map old_map = *map;
    map->bucket_count = old_map.bucket_count != 0 ? 4 * old_map.bucket_count : 64;
    map->buckets = ALLOCATE(workspace, struct map_entry *, map->bucket_count);
    for (size_t index = 0; index < old_map.bucket_count; index++) {
        for (struct map_entry *entry = old_map.buckets[index], *next; entry; entry = next) {
            next = entry->next;
            link_entry(map, entry);
        }
    }
}

void *map_insert(struct workspace *workspace, struct map *map, const void *owner, struct bytes key,
                 size_t value_size)
{
    void *value = map_find(workspace, map, owner, key);
    if (value)
        return value;
    if (map->entry_count++ == map->bucket_count)
        grow_buckets(workspace, map);
    struct map_entry *entry = allocate_array(workspace, 1, sizeof *entry + value_size);
    *entry = (struct map_entry){.owner = owner, .key = key, .hash = hash_key(owner, key)};
    link_entry(map, entry);
    return entry->value;
}
