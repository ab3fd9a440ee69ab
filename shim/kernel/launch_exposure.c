#include "launch_exposure.h"

#include "exposure_cache.h"

static bool has_unlisted_accesses(const struct kernel *kernel)
{
    unsigned flags = kernel->summary->flags;

    /* A kernel can store any address in a tensor map. */
    return flags & SUMMARY_LOADS_POINTER || kernel->traits & TRAIT_USES_TENSOR_MAP ||
           (flags & SUMMARY_USES_TEXTURES &&
            (reach_may_include_textures() || count_shared_device_allocations()));
}

/* Returns 0 if no 8 bytes are left at `offset`. */
static uintptr_t load_pointer(const struct kernel *kernel, const char *arguments, unsigned offset)
{
    uintptr_t pointer = 0;

    if (offset + sizeof pointer <= kernel->argument_bytes)
        memcpy(&pointer, arguments + offset, sizeof pointer);
    return pointer;
}

static struct exposure find_access_exposure(const struct kernel *kernel, const char *arguments,
                                            const struct summary_access *access,
                                            const struct access_range *range)
{
    if (access->base != BASE_PARAMETER)
        return (struct exposure){.kind =
                                     access->base == BASE_SYMBOL ? EXPOSURE_NONE : EXPOSURE_HOST};
    if (range->is_bounded)
        return find_bounded_exposure(range->base, range->start, range->end);
    return find_unbounded_exposure(range->base,
                                   load_pointer(kernel, arguments, access->parameter_offset));
}

static void add_access(struct launch_exposure *result, struct exposure exposure, bool is_written)
{
    if (exposure.kind == EXPOSURE_UNKNOWN) {
        result->has_unknown_access = true;
        return;
    }
    if (exposure.kind == EXPOSURE_NONE)
        return;
    result->writes_exposed_memory |= is_written;
    if (exposure.kind > result->kind || (exposure.kind == result->kind && is_written)) {
        result->kind = exposure.kind;
        result->allocation = exposure.allocation ? *exposure.allocation : (struct allocation){};
    }
}

static struct launch_exposure evaluate_accesses(const struct kernel *kernel,
                                                const struct launch_values *values)
{
    const struct kernel_summary *summary = kernel->summary;
    struct launch_exposure result = {};
    struct access_range ranges[MAX_SUMMARY_ACCESSES];

    summary_evaluate(summary, values, ranges);
    allocation_map_lock();
    for (unsigned i = 0; i < summary->access_count; i++)
        add_access(
            &result,
            find_access_exposure(kernel, values->arguments, &summary->accesses[i], &ranges[i]),
            summary->accesses[i].is_written);
    allocation_map_unlock();
    return result;
}

struct launch_exposure kernel_find_exposure(struct kernel *kernel,
                                            const struct launch_config *config,
                                            const void *arguments)
{
    const struct kernel_summary *summary = kernel->summary;
    struct launch_values values = make_launch_values(config, arguments);

    if (!summary || !arguments || process.settings.reach == REACH_ANY)
        return (struct launch_exposure){.has_unknown_access = true};

    struct cached_exposure *entry = exposure_cache_get_entry(kernel->exposure_cache, &values);
    uint64_t version = exposure_get_version();

    if (entry->version != version) {
        entry->version = version;
        entry->exposure = evaluate_accesses(kernel, &values);
    }

    struct launch_exposure result = entry->exposure;

    result.has_unknown_access |= has_unlisted_accesses(kernel);

    /* No scan can have seen such a pointer escape. */
    if (summary->flags & SUMMARY_COMPUTES_POINTER && process.settings.reach == REACH_AUTO &&
        !result.kind)
        add_access(&result, (struct exposure){.kind = EXPOSURE_HOST}, true);
    return result;
}
