/* A fast hash for keys that no adversary chooses. */
#ifndef SLIPSTREAM_HASH_H
#define SLIPSTREAM_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    hash = (hash * 3 + value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

/* `size` is a multiple of 4. */
static inline uint64_t hash_add_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        uint32_t word;

        memcpy(&word, (const char *)bytes + offset, sizeof word);
        hash = hash_add(hash, word);
    }
    return hash;
}

#endif
