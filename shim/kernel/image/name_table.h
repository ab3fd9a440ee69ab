/* A hash table from a symbol's name to a value. It copies its keys. All zero is an empty table. */
#ifndef SLIPSTREAM_IMAGE_NAME_TABLE_H
#define SLIPSTREAM_IMAGE_NAME_TABLE_H

#include "bytes.h"

struct name_slot {
    uint32_t hash;
    uint32_t name_offset;
    uint32_t name_size; /* 0 in an empty slot */
    unsigned value;
};

struct name_table {
    struct name_slot *slots;
    size_t slot_count; /* 0 or a power of two */
    size_t name_count;
    unsigned char *names;
    size_t names_size;
    size_t names_capacity;
};

/* Returns the value for `name`, which is 0 if the name is new, or NULL if `name` is empty or memory
 * runs out. The pointer is valid until the next insertion. */
unsigned *name_table_insert(struct name_table *table, struct bytes name);

/* Returns NULL if `name` is absent. */
const unsigned *name_table_find(const struct name_table *table, struct bytes name);

/* Returns the table's NUL-terminated copy of `name`, which is valid until the next insertion, or
 * NULL if `name` is absent. */
const char *name_table_find_key(const struct name_table *table, struct bytes name);

/* Returns the bytes of memory that `table` holds. */
size_t name_table_get_size(const struct name_table *table);

/* Frees the contents, and leaves an empty table. */
void name_table_clear(struct name_table *table);

#endif
