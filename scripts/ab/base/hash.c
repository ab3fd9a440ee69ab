#include "hash.h"

#include "support.h"

#include <stdlib.h>

constexpr uint64_t EMPTY_KEY = 0;
constexpr size_t MIN_CAPACITY = 64;

uint64_t hash_span(struct span span)
{
    uint64_t hash = combine_hash(0, get_length(span)), word;

    for (; get_length(span) >= sizeof word; span.start += sizeof word) {
        memcpy(&word, span.start, sizeof word);
        hash = combine_hash(hash, word);
    }
    for (word = 0; span.start < span.end; span.start++)
        word = word << 8 | (unsigned char)*span.start;
    return combine_hash(combine_hash(hash, word), 0);
}

static uint64_t normalize_key(uint64_t key)
{
    return key == EMPTY_KEY ? 1 : key;
}

/* Returns the slot of `key`, or the empty slot where it belongs. */
static size_t find_slot(const struct hash_table *table, uint64_t key)
{
    size_t mask = table->capacity - 1, slot = key & mask;

    while (table->keys[slot] != EMPTY_KEY && table->keys[slot] != key)
        slot = (slot + 1) & mask;
    return slot;
}

static void grow_table(struct hash_table *table)
{
    struct hash_table old = *table;

    table->capacity = old.capacity ? 2 * old.capacity : MIN_CAPACITY;
    table->keys = allocate_array(table->capacity, sizeof *table->keys);
    table->values = allocate_array(table->capacity, sizeof *table->values);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.keys[i] != EMPTY_KEY) {
            size_t slot = find_slot(table, old.keys[i]);

            table->keys[slot] = old.keys[i];
            table->values[slot] = old.values[i];
        }
    }
    free_table(&old);
}

uint32_t *find_entry(const struct hash_table *table, uint64_t key)
{
    if (!table->count)
        return nullptr;

    size_t slot = find_slot(table, normalize_key(key));

    return table->keys[slot] == EMPTY_KEY ? nullptr : &table->values[slot];
}

uint32_t *insert_entry(struct hash_table *table, uint64_t key)
{
    if (4 * table->count >= 3 * table->capacity)
        grow_table(table);

    size_t slot = find_slot(table, normalize_key(key));

    table->count += table->keys[slot] == EMPTY_KEY;
    table->keys[slot] = normalize_key(key);
    return &table->values[slot];
}

void free_table(struct hash_table *table)
{
    free(table->keys);
    free(table->values);
    *table = (struct hash_table){};
}
