#include "name_table.h"

/* Returns the slot that holds `name`, or else the empty slot where it belongs. */
static struct name_slot *find_slot(const struct name_table *table, struct bytes name, uint32_t hash)
{
    for (size_t index = hash;; index++) {
        struct name_slot *slot = &table->slots[index & (table->slot_count - 1)];
        if (slot->name_size == 0 ||
            (slot->hash == hash && slot->name_size == name.size &&
             memcmp(table->names + slot->name_offset, name.data, name.size) == 0))
            return slot;
    }
}

static bool grow_slots(struct name_table *table)
{
    size_t slot_count = table->slot_count ? 2 * table->slot_count : 16;
    struct name_slot *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t old_index = 0; old_index < table->slot_count; old_index++) {
        struct name_slot slot = table->slots[old_index];
        if (slot.name_size == 0)
            continue;
        size_t index = slot.hash & (slot_count - 1);
        while (slots[index].name_size != 0)
            index = (index + 1) & (slot_count - 1);
        slots[index] = slot;
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    return true;
}

unsigned *name_table_insert(struct name_table *table, struct bytes name)
{
    if (name.size == 0 || name.size >= UINT32_MAX - table->names_size)
        return nullptr;
    if (2 * table->name_count >= table->slot_count && !grow_slots(table))
        return nullptr;
    uint32_t hash = hash_bytes(name);
    struct name_slot *slot = find_slot(table, name, hash);
    if (slot->name_size != 0)
        return &slot->value;

    unsigned char *names =
        reserve_array(table->names, &table->names_capacity, table->names_size + name.size + 1, 1);
    if (!names)
        return nullptr;
    memcpy(names + table->names_size, name.data, name.size);
    names[table->names_size + name.size] = 0;
    *slot = (struct name_slot){hash, table->names_size, name.size, 0};
    table->names = names;
    table->names_size += name.size + 1;
    table->name_count++;
    return &slot->value;
}

static const struct name_slot *find_used_slot(const struct name_table *table, struct bytes name)
{
    if (table->name_count == 0)
        return nullptr;
    const struct name_slot *slot = find_slot(table, name, hash_bytes(name));
    return slot->name_size != 0 ? slot : nullptr;
}

const unsigned *name_table_find(const struct name_table *table, struct bytes name)
{
    const struct name_slot *slot = find_used_slot(table, name);
    return slot ? &slot->value : nullptr;
}

const char *name_table_find_key(const struct name_table *table, struct bytes name)
{
    const struct name_slot *slot = find_used_slot(table, name);
    return slot ? (const char *)table->names + slot->name_offset : nullptr;
}

size_t name_table_get_size(const struct name_table *table)
{
    return table->slot_count * sizeof *table->slots + table->names_capacity;
}

void name_table_clear(struct name_table *table)
{
    free(table->slots);
    free(table->names);
    *table = (struct name_table){};
}
