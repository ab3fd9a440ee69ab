#include "exposure.h"

#include "base/tuning.h"
#include "pointer_scan.h"
#include "reach.h"

uint64_t exposure_get_version(void)
{
    return 2 * (allocation_map_get_generation() + 1) + reach_has_unlisted_host_memory();
}

bool any_memory_is_exposed(void)
{
    return count_live_host_allocations() || count_shared_device_allocations() ||
           reach_has_unlisted_host_memory();
}

/* Virtual memory can be contiguous across many mappings. */
static bool is_covered_by_device_memory(uintptr_t start, uintptr_t end)
{
    for (unsigned count = 0; start < end; count++) {
        const struct allocation *allocation = find_device_allocation(start);

        if (!allocation || count == MAX_ADJACENT_ALLOCATIONS)
            return false;
        start = allocation->start + allocation->size;
    }
    return true;
}

struct exposure find_bounded_exposure(uintptr_t base, uintptr_t start, uintptr_t end)
{
    if (start >= end)
        return (struct exposure){};

    const struct allocation *allocation = find_shared_device_allocation_in(start, end - start);

    if (allocation)
        return (struct exposure){EXPOSURE_SHARED, allocation};
    allocation = find_host_allocation_in(start, end - start);
    if (allocation)
        return (struct exposure){EXPOSURE_HOST, allocation};
    if (!reach_has_unlisted_host_memory() || end <= get_lowest_pageable_address() ||
        is_covered_by_device_memory(start, end))
        return (struct exposure){};

    /* A range that leaves the allocation of its base may only be too wide. */
    return (struct exposure){.kind =
                                 find_device_allocation(base) ? EXPOSURE_UNKNOWN : EXPOSURE_HOST};
}

/* A pointer that is biased by a global index can lie anywhere inside an unrelated allocation. So
 * only one that is at the start of an allocation, or behind its header, is taken to stay in it. */
struct exposure find_unbounded_exposure(uintptr_t base, uintptr_t pointer)
{
    struct exposure exposure = find_bounded_exposure(base, base, base + 1);

    if (exposure.allocation)
        return exposure;

    const struct allocation *allocation = find_device_allocation(base);

    if (allocation && pointer - allocation->start <= MAX_ALLOCATION_HEADER)
        return (struct exposure){};
    return (struct exposure){.kind = EXPOSURE_UNKNOWN};
}
