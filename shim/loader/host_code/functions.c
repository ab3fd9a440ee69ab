#include "functions.h"

#include "loader/objects.h"

#include <string.h>

/* DWARF pointer encodings. */
enum { UDATA4 = 0x03, SDATA4 = 0x0b, PC_RELATIVE = 0x10, DATA_RELATIVE = 0x30 };

/* The layout of .eh_frame_hdr that GNU ld, gold, lld and mold write. */
struct unwind_table {
    uint8_t version, pointer_encoding, count_encoding, entry_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function, descriptor; /* offsets from the start of the table */
    } entries[];
};

/* Returns NULL if the object has no table, or an empty one, or one of another layout. */
static const struct unwind_table *get_unwind_table(const struct dl_phdr_info *info)
{
    const Elf64_Phdr *header = object_find_header(info, PT_GNU_EH_FRAME);

    if (!header || header->p_memsz <= sizeof(struct unwind_table))
        return NULL;

    const struct unwind_table *table = (const void *)(info->dlpi_addr + header->p_vaddr);
    bool is_supported = table->version == 1 && table->pointer_encoding == (PC_RELATIVE | SDATA4) &&
                        table->count_encoding == UDATA4 &&
                        table->entry_encoding == (DATA_RELATIVE | SDATA4);

    return is_supported && table->count ? table : NULL;
}

static const uint8_t *get_function_start(const struct unwind_table *table, uint32_t index)
{
    return (const uint8_t *)table + table->entries[index].function;
}

/* A frame descriptor holds its length, its CIE, the function's start, and the function's size. The
 * last two have 4 bytes each, or 8 in the large code model. A 4-byte start is absolute or relative
 * to itself; the upper half of an 8-byte one is 0 or -1. */
static struct code_range get_function(const struct unwind_table *table, uint32_t index)
{
    const uint8_t *start = get_function_start(table, index);
    int32_t words[3];

    memcpy(words, (const uint8_t *)table + table->entries[index].descriptor + 8, sizeof words);

    bool has_wide_fields = words[1] == -1 || (words[1] == 0 && words[2] > 0);
    uint32_t size = has_wide_fields ? words[2] : words[1];

    return (struct code_range){start, start + size, true};
}

/* Returns how many functions start at or before `address`. */
static uint32_t count_functions_up_to(const struct unwind_table *table, const uint8_t *address)
{
    uint32_t low = 0, high = table ? table->count : 0;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (get_function_start(table, middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool range_contains(struct code_range range, const uint8_t *address)
{
    return address >= range.start && address < range.end;
}

/* Where data shares the segment, the linker puts all code between .init and .fini. */
struct code_range find_code_in_segment(const struct dl_phdr_info *info, const Elf64_Phdr *segment)
{
    const uint8_t *start = (const uint8_t *)(info->dlpi_addr + segment->p_vaddr);
    struct code_range whole = {start, start + segment->p_filesz, false}, code = whole;
    const struct unwind_table *table = get_unwind_table(info);

    if (!table || !range_contains(whole, (const uint8_t *)table))
        return whole;

    struct object object = object_from_info(info);
    const uint8_t *init = object_get_address(&object, DT_INIT);
    const uint8_t *fini = object_get_address(&object, DT_FINI);
    const uint8_t *first = get_function_start(table, 0);
    const uint8_t *last = get_function(table, table->count - 1).end;

    if (range_contains(whole, init) && range_contains(whole, first))
        code.start = init < first ? init : first;
    if (range_contains(whole, fini) && range_contains(whole, last))
        code.end = fini > last ? fini : last;
    return code;
}

struct code_range find_function(const struct dl_phdr_info *info, struct code_range code,
                                const uint8_t *address)
{
    const struct unwind_table *table = get_unwind_table(info);
    uint32_t count = count_functions_up_to(table, address);

    if (!count)
        return code;

    struct code_range previous = get_function(table, count - 1);

    if (previous.start < code.start)
        return code;
    if (address >= previous.end)
        return (struct code_range){previous.end, code.end, false};
    if (previous.end > code.end)
        previous.end = code.end;
    return previous;
}
