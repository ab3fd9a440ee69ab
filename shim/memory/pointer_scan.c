#include "pointer_scan.h"

#include "allocation_map.h"
#include "base/tuning.h"

#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#define PAGE_BYTES ((uintptr_t)4096)
#define LOWEST_ADDRESS KIB(64)
#define ADDRESS_BITS 47

/* The highest byte of a pointer that is not always zero. */
#define TOP_BYTE 5

/* Offsets checked after each match of memchr, so that data full of matches is no slower. */
#define OFFSETS_PER_MATCH 32

/* With HMM, the executable's address, below which there is no host memory; otherwise 0. */
static _Atomic uintptr_t pageable_memory_start;

void scan_note_pageable_access(void)
{
    pageable_memory_start = getauxval(AT_PHDR);
}

bool has_pageable_access(void)
{
    return pageable_memory_start;
}

uintptr_t get_lowest_pageable_address(void)
{
    return pageable_memory_start & -PAGE_BYTES;
}

bool host_memory_is_visible(void)
{
    return count_live_host_allocations() || has_pageable_access();
}

bool host_memory_was_visible(void)
{
    return has_had_host_allocations() || has_pageable_access();
}

static uintptr_t load_word(const unsigned char *bytes)
{
    uintptr_t word;

    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool is_near_host_allocation(uintptr_t address, size_t distance)
{
    return address >= distance && find_host_allocation_in(address - distance, 2 * distance + 1);
}

static bool points_at_host_allocation(uintptr_t value)
{
    return is_near_host_allocation(value, NEAR_POINTER_DISTANCE) &&
           (is_near_host_allocation(value, ADJACENT_POINTER_DISTANCE) ||
            !find_device_allocation(value));
}

/* memchr finds the few offsets at which a pointer to an allocation could start. */
static bool contains_allocation_pointer(const unsigned char *bytes, size_t size)
{
    const unsigned char *end = bytes + size - (sizeof(uintptr_t) - 1 - TOP_BYTE);
    uintptr_t low, high;

    get_host_allocation_bounds(&low, &high);
    low = low > NEAR_POINTER_DISTANCE ? low - NEAR_POINTER_DISTANCE : 0;
    high += NEAR_POINTER_DISTANCE;
    for (uintptr_t top = low >> 8 * TOP_BYTE; top <= high >> 8 * TOP_BYTE; top++) {
        for (const unsigned char *at = bytes + TOP_BYTE; (at = memchr(at, (int)top, end - at));) {
            for (unsigned i = 0; i < OFFSETS_PER_MATCH && at < end; i++, at++) {
                uintptr_t value = load_word(at - TOP_BYTE);

                if (value - low <= high - low && points_at_host_allocation(value))
                    return true;
            }
        }
    }
    return false;
}

static bool is_near_mapped_page(uintptr_t value)
{
    uintptr_t below = (value - ADJACENT_POINTER_DISTANCE) & -PAGE_BYTES;
    uintptr_t above = (value + ADJACENT_POINTER_DISTANCE) & -PAGE_BYTES;
    unsigned char is_resident;

    return mincore((void *)below, 1, &is_resident) == 0 ||
           (above != below && mincore((void *)above, 1, &is_resident) == 0);
}

static bool contains_any_host_address(const unsigned char *bytes, size_t size)
{
    unsigned probe_count = 0;

    for (size_t offset = 0; offset + sizeof(uintptr_t) <= size; offset++) {
        uintptr_t value = load_word(bytes + offset);

        if (value < LOWEST_ADDRESS || value >> ADDRESS_BITS || find_device_allocation(value) ||
            find_device_allocation(value - 1))
            continue;
        if (++probe_count > MAX_PAGE_PROBES || is_near_mapped_page(value))
            return true;
    }
    return false;
}

static bool contains_host_pointer(const unsigned char *bytes, size_t size)
{
    return (has_had_host_allocations() && contains_allocation_pointer(bytes, size)) ||
           (has_pageable_access() && contains_any_host_address(bytes, size));
}

static void get_host_bounds(uintptr_t *low, uintptr_t *high)
{
    get_host_allocation_bounds(low, high);
    if (!has_pageable_access())
        return;
    if (!has_had_host_allocations() || pageable_memory_start < *low)
        *low = pageable_memory_start;
    *high = (uintptr_t)1 << ADDRESS_BITS;
}

/* A biased pointer can land inside a device allocation, so only its start address is ruled out. */
static bool contains_biased_pointer(const unsigned char *bytes, size_t size)
{
    uintptr_t low, high;

    get_host_bounds(&low, &high);
    for (size_t offset = 0; offset + sizeof(uintptr_t) <= size; offset += sizeof(uint32_t)) {
        uintptr_t value = load_word(bytes + offset);

        if (!value || value - (low - MAX_POINTER_BIAS) > high - low + 2 * MAX_POINTER_BIAS)
            continue;

        const struct allocation *allocation = find_device_allocation(value);

        if (!allocation || allocation->start != value)
            return true;
        offset += sizeof(uint32_t);
    }
    return false;
}

static bool run_scan(bool (*scan)(const unsigned char *, size_t), const void *bytes, size_t size)
{
    if (size < sizeof(uintptr_t) || !host_memory_was_visible())
        return false;
    allocation_map_lock();

    bool is_found = scan(bytes, size);

    allocation_map_unlock();
    return is_found;
}

bool may_contain_host_pointer(const void *bytes, size_t size)
{
    return run_scan(contains_host_pointer, bytes, size);
}

bool may_contain_biased_pointer(const void *bytes, size_t size)
{
    return run_scan(contains_biased_pointer, bytes, size);
}
