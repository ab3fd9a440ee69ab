#include "launch_footprint.h"

#include "base/process.h"
#include "exposure_cache.h"

#define UNBOUNDED_FLAGS                                                                            \
    (SUMMARY_LOADS_POINTER | SUMMARY_MAY_SPIN | SUMMARY_MAY_TRAP | SUMMARY_PRINTS |                \
     SUMMARY_USES_TEXTURES | SUMMARY_STORES_CLOCK)

static bool add_access(const struct context *context, const struct summary_access *access,
                       const struct access_range *range, struct footprint *footprint)
{
    if (access->base == BASE_SYMBOL) {
        footprint_add(footprint, VARIABLES_RANGE, access->is_written);
        return true;
    }
    return access->base == BASE_PARAMETER && range->is_bounded &&
           footprint_add_within(footprint, (struct byte_range){range->start, range->end},
                                access->is_written, find_device_allocation(range->start), context);
}

static bool evaluate_footprint(const struct context *context, const struct kernel_summary *summary,
                               const struct launch_values *values, struct footprint *footprint)
{
    struct access_range ranges[MAX_SUMMARY_ACCESSES];
    bool is_bounded = true;

    summary_evaluate(summary, values, ranges);
    footprint_clear(footprint);
    allocation_map_lock();
    for (unsigned i = 0; i < summary->access_count && is_bounded; i++)
        is_bounded = add_access(context, &summary->accesses[i], &ranges[i], footprint);
    allocation_map_unlock();
    return is_bounded;
}

const struct footprint *kernel_find_footprint(const struct context *context,
                                              const struct kernel *kernel,
                                              const struct launch_config *config,
                                              const void *arguments)
{
    if (!kernel->summary || kernel->summary->flags & UNBOUNDED_FLAGS ||
        kernel->traits & (TRAIT_MAY_TRAP | TRAIT_USES_TENSOR_MAP) ||
        process.settings.reach == REACH_ANY)
        return nullptr;

    struct launch_values values = make_launch_values(config, arguments);
    struct cached_footprint *entry =
        &exposure_cache_get_entry(kernel->exposure_cache, &values)->footprint;
    uint64_t version = exposure_get_version();

    if (entry->version != version) {
        entry->version = version;
        entry->is_bounded = evaluate_footprint(context, kernel->summary, &values, &entry->value);
    }
    return entry->is_bounded ? &entry->value : nullptr;
}

/* A range may be wider than the accesses, and so reach past its allocation. */
static void add_managed_range(const struct access_range *range, struct range_set *managed)
{
    const struct allocation *allocation = find_host_allocation_in(range->base, 1);

    if (!allocation || !allocation_is_plain_managed(allocation))
        return;

    uintptr_t end = allocation->start + allocation->size;
    struct byte_range part = {range->start > allocation->start ? range->start : allocation->start,
                              range->end < end ? range->end : end};

    if (part.end >= part.start + MIN_PREFETCH && part.end - part.start <= MAX_PREFETCH &&
        managed->count < MAX_FOOTPRINT_RANGES)
        range_set_add(managed, part);
}

bool kernel_find_managed_ranges(const struct kernel *kernel, const struct launch_config *config,
                                const void *arguments, struct range_set *managed)
{
    const struct kernel_summary *summary = kernel->summary;
    struct launch_values values = make_launch_values(config, arguments);
    struct access_range ranges[MAX_SUMMARY_ACCESSES];

    managed->count = 0;
    if (!summary)
        return false;
    summary_evaluate(summary, &values, ranges);
    allocation_map_lock();
    for (unsigned i = 0; i < summary->access_count; i++)
        if (summary->accesses[i].base == BASE_PARAMETER && ranges[i].is_bounded)
            add_managed_range(&ranges[i], managed);
    allocation_map_unlock();
    return managed->count;
}
