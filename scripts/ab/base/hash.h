/* 64-bit hashes, and a table keyed by them that takes 12 bytes a slot. */
#ifndef SLIPSTREAM_AB_HASH_H
#define SLIPSTREAM_AB_HASH_H

#include "span.h"

#include <stdint.h>

/* Zero-initialized, it is empty. */
struct hash_table {
    uint64_t *keys;
    uint32_t *values;
    size_t count, capacity;
};

static inline uint64_t combine_hash(uint64_t hash, uint64_t value)
{
    __uint128_t product = (__uint128_t)(hash ^ value ^ 0x2d358dccaa6c78a5) * 0x9e3779b97f4a7c15;

    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_span(struct span span);

/* Returns the value of `key`, or null if it is absent. */
uint32_t *find_entry(const struct hash_table *table, uint64_t key);

/* Returns the value of `key`, which is 0 if it was absent. Invalidates earlier results. */
uint32_t *insert_entry(struct hash_table *table, uint64_t key);

void free_table(struct hash_table *table);

#endif
