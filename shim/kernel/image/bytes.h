/* Bounds-checked access to untrusted bytes of any alignment, and array growth. */
#ifndef SLIPSTREAM_IMAGE_BYTES_H
#define SLIPSTREAM_IMAGE_BYTES_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct bytes {
    const unsigned char *data;
    size_t size;
};

/* Returns false if the range is not inside `bytes`. */
static inline bool slice_bytes(struct bytes bytes, uint64_t offset, uint64_t size,
                               struct bytes *slice)
{
    if (offset > bytes.size || size > bytes.size - offset)
        return false;
    *slice = (struct bytes){bytes.data + offset, size};
    return true;
}

/* Returns false if the range is not inside `bytes`. */
static inline bool read_bytes(struct bytes bytes, uint64_t offset, size_t size, void *destination)
{
    struct bytes slice;
    if (!slice_bytes(bytes, offset, size, &slice))
        return false;
    memcpy(destination, slice.data, size);
    return true;
}

/* Finds the string at `offset` of an ELF string table, without its terminator. */
static inline bool slice_string(struct bytes strings, uint64_t offset, struct bytes *string)
{
    if (offset >= strings.size)
        return false;
    const unsigned char *start = strings.data + offset;
    const unsigned char *end = memchr(start, 0, strings.size - offset);
    return end && slice_bytes(strings, offset, end - start, string);
}

static inline bool equals_string(struct bytes bytes, const char *string)
{
    return bytes.size == strlen(string) && memcmp(bytes.data, string, bytes.size) == 0;
}

static inline bool equals_bytes(struct bytes first, struct bytes second)
{
    return first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
}

static inline uint64_t mix_hash(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static inline uint32_t hash_bytes(struct bytes bytes)
{
    uint64_t hash = bytes.size;
    size_t offset = 0;
    for (uint64_t word; read_bytes(bytes, offset, sizeof word, &word); offset += sizeof word)
        hash = mix_hash(hash, word);
    uint64_t tail = 0;
    for (; offset < bytes.size; offset++)
        tail = tail << 8 | bytes.data[offset];
    return mix_hash(hash, tail);
}

/* Returns an allocated copy, or NULL if `bytes` is empty or memory runs out. */
static inline void *duplicate_bytes(struct bytes bytes)
{
    void *copy = bytes.size != 0 ? malloc(bytes.size) : nullptr;
    return copy ? memcpy(copy, bytes.data, bytes.size) : nullptr;
}

/* Returns `array`, reallocated if needed to hold `count` elements. If memory runs out, returns
 * NULL and leaves `array` valid. */
static inline void *reserve_array(void *array, size_t *capacity, size_t count, size_t element_size)
{
    if (array && count <= *capacity)
        return array;
    size_t new_capacity = count + count / 2 + 16;
    void *new_array = reallocarray(array, new_capacity, element_size);
    if (new_array)
        *capacity = new_capacity;
    return new_array;
}

#endif
