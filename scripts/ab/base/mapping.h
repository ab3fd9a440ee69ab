/* Memory-mapped files whose resident pages stay bounded, however large the files are. */
#ifndef SLIPSTREAM_AB_MAPPING_H
#define SLIPSTREAM_AB_MAPPING_H

#include "span.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/queue.h>

/* What the kernel maps around one page fault. */
constexpr size_t MAPPING_BLOCK_SIZE = 64 << 10;

struct mapping {
    struct span bytes;
    uintptr_t last_block;
    LIST_ENTRY(mapping) link;
};

/* Maps `path` read-only. Exits if that fails. */
struct mapping *map_file(const char *path);

/* The same, but an absent file is empty. */
struct mapping *map_optional_file(const char *path);

/* Returns a file in `directory` that has no name. */
FILE *create_temporary_file(const char *directory);

/* Maps `file` for reading and writing, and closes it. */
struct mapping *map_temporary_file(FILE *file);

void unmap_file(struct mapping *mapping);

/* Counts `size` bytes as resident. At the limit, drops the pages of every mapping. */
void account_resident_bytes(size_t size);

/* A reader calls this at least once for each block that it reads. */
static inline void record_access(struct mapping *mapping, const void *address)
{
    uintptr_t block = (uintptr_t)address / MAPPING_BLOCK_SIZE;

    if (block != mapping->last_block) {
        mapping->last_block = block;
        account_resident_bytes(MAPPING_BLOCK_SIZE);
    }
}

/* Returns the first `byte` at or after `position`, or the end of the mapping. */
const char *find_byte(struct mapping *mapping, const char *position, char byte);

/* Returns the length of the common prefix of `a` and `b`, which lie in these mappings. */
size_t count_common_bytes(struct mapping *a_file, struct span a, struct mapping *b_file,
                          struct span b);

static inline bool are_mapped_equal(struct mapping *a_file, struct span a, struct mapping *b_file,
                                    struct span b)
{
    return get_length(a) == get_length(b) &&
           count_common_bytes(a_file, a, b_file, b) == get_length(a);
}

#endif
