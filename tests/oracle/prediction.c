#include "prediction.h"

#include "harness/check.h"
#include "kernel/image/bytes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_DESCRIBED_VIOLATIONS = 20;

static struct {
    size_t kernel_count, unknown_count, launch_count;
    size_t access_counts[COVERAGE_NONE + 1];
} totals;

struct kernel_summary *analyze_kernel(const struct ptx_module *module, const char *name)
{
    struct summary_failure failure;
    struct kernel_summary *summary = summary_create(module, name, &failure);
    totals.kernel_count++;
    if (!summary) {
        totals.unknown_count++;
        fprintf(stderr, "unknown: %.200s: %s\n", name, failure.text);
    }
    return summary;
}

/* The shim reuses a launch's ranges for as long as the summary's input words are unchanged. */
static void check_inputs(const struct kernel_summary *summary, const struct launch_values *launch,
                         const struct access_range *expected)
{
    unsigned char *arguments = malloc(summary->argument_size + 1);
    EXPECT(arguments);
    memset(arguments, 0xa5, summary->argument_size);
    for (unsigned index = 0; index < summary->input_count; index++) {
        unsigned start = summary->input_offsets[index];
        for (unsigned offset = start; offset < start + 4 && offset < summary->argument_size;
             offset++)
            arguments[offset] = ((const unsigned char *)launch->arguments)[offset];
    }

    struct launch_values inputs_only = *launch;
    struct access_range ranges[MAX_SUMMARY_ACCESSES];
    inputs_only.arguments = arguments;
    summary_evaluate(summary, &inputs_only, ranges);
    for (unsigned index = 0; index < summary->access_count; index++) {
        EXPECT_EQUAL(ranges[index].is_bounded, expected[index].is_bounded);
        EXPECT_EQUAL(ranges[index].base, expected[index].base);
        if (expected[index].is_bounded) {
            EXPECT_EQUAL(ranges[index].start, expected[index].start);
            EXPECT_EQUAL(ranges[index].end, expected[index].end);
        }
    }
    free(arguments);
}

/* The shim trusts an unbounded range only if its base and its parameter are in one allocation. */
static struct interval find_base_allocation(const struct kernel_summary *summary,
                                            unsigned parameter_offset, uint64_t base,
                                            const struct launch_values *launch,
                                            const struct address_space *space)
{
    uint64_t pointer = 0;
    read_bytes((struct bytes){launch->arguments, summary->argument_size}, parameter_offset,
               sizeof pointer, &pointer);
    struct interval allocation = space->find_allocation(base);
    return contains_address(allocation, pointer) ? allocation : (struct interval){};
}

static struct predicted_region predict_region(const struct kernel_summary *summary,
                                              const struct summary_access *access,
                                              struct access_range range,
                                              const struct launch_values *launch,
                                              const struct address_space *space)
{
    struct predicted_region region = {
        {range.start, range.end}, COVERAGE_BOUNDED, access->is_written};
    bool is_symbol = access->base != BASE_PARAMETER;
    struct interval symbol =
        is_symbol ? space->find_symbol(space->module, access) : (struct interval){};

    EXPECT(access->is_read || access->is_written);
    if (range.is_bounded) {
        region.interval.start += symbol.start;
        region.interval.end += symbol.start;
        return region;
    }
    region.interval = is_symbol ? symbol
                                : find_base_allocation(summary, access->parameter_offset,
                                                       range.base, launch, space);
    region.coverage =
        region.interval.start == region.interval.end ? COVERAGE_UNCONSTRAINED : COVERAGE_ALLOCATION;
    return region;
}

static void mutate_region(struct predicted_region *region, const char *mutation)
{
    struct interval *interval = &region->interval;
    bool is_bounded = region->coverage == COVERAGE_BOUNDED && interval->start != interval->end;

    if (strcmp(mutation, "start") == 0)
        interval->start += is_bounded;
    else if (strcmp(mutation, "end") == 0)
        interval->end -= is_bounded;
    else if (strcmp(mutation, "write") == 0)
        region->allows_writes = false;
    else if (strcmp(mutation, "unbounded") == 0)
        interval->end = region->coverage == COVERAGE_ALLOCATION ? interval->start : interval->end;
    else if (strcmp(mutation, "loaded_pointer") == 0)
        interval->end =
            region->coverage == COVERAGE_LOADED_POINTER ? interval->start : interval->end;
    else
        FAIL("ORACLE_MUTATION has the unknown value '%s'", mutation);
}

void predict_launch(struct prediction *prediction, const char *kernel_name,
                    const struct kernel_summary *summary, const struct launch_values *launch,
                    const struct address_space *space)
{
    struct access_range ranges[MAX_SUMMARY_ACCESSES];
    EXPECT(summary->access_count <= MAX_SUMMARY_ACCESSES);
    summary_evaluate(summary, launch, ranges);
    check_inputs(summary, launch, ranges);

    prediction->kernel_name = kernel_name;
    prediction->launch = *launch;
    prediction->region_count = summary->access_count;
    for (unsigned index = 0; index < summary->access_count; index++)
        prediction->regions[index] =
            predict_region(summary, &summary->accesses[index], ranges[index], launch, space);
    if (summary->flags & SUMMARY_LOADS_POINTER) {
        struct interval excluded =
            summary->flags & SUMMARY_COMPUTES_POINTER ? (struct interval){} : space->computed;
        prediction->regions[prediction->region_count++] =
            (struct predicted_region){{0, excluded.start}, COVERAGE_LOADED_POINTER, true};
        prediction->regions[prediction->region_count++] =
            (struct predicted_region){{excluded.end, UINT64_MAX}, COVERAGE_LOADED_POINTER, true};
    }

    const char *mutation = getenv("ORACLE_MUTATION");
    for (unsigned index = 0; mutation && index < prediction->region_count; index++)
        mutate_region(&prediction->regions[index], mutation);
    totals.launch_count++;
}

/* A predicted write also allows a read: it conflicts with everything that the read would, and the
 * compiler may have replaced the read by the stored value. */
static enum coverage get_region_coverage(const struct predicted_region *region,
                                         struct observed_access access)
{
    if (access.flags & ACCESS_IS_WRITE && !region->allows_writes)
        return COVERAGE_NONE;
    if (contains_address(region->interval, access.address) &&
        region->interval.end - access.address >= access.size)
        return region->coverage;
    bool is_unconstrained =
        region->coverage == COVERAGE_UNCONSTRAINED ||
        (region->coverage != COVERAGE_BOUNDED && access.flags & ACCESS_LEAVES_ALLOCATION);
    return is_unconstrained ? COVERAGE_UNCONSTRAINED : COVERAGE_NONE;
}

static enum coverage get_coverage(const struct prediction *prediction,
                                  struct observed_access access)
{
    enum coverage strictest = COVERAGE_NONE;
    for (unsigned index = 0; index < prediction->region_count; index++) {
        enum coverage coverage = get_region_coverage(&prediction->regions[index], access);
        if (coverage < strictest)
            strictest = coverage;
    }
    return strictest;
}

bool predicts_accesses(const struct prediction *prediction, const struct observed_access *accesses,
                       size_t access_count)
{
    for (size_t index = 0; index < access_count; index++) {
        if (get_coverage(prediction, accesses[index]) == COVERAGE_NONE)
            return false;
    }
    return true;
}

static void describe_violation(const struct prediction *prediction, struct observed_access access)
{
    static const char *const coverage_names[] = {"bounded", "allocation", "unconstrained",
                                                 "loaded_pointer", "none"};
    const unsigned *grid = prediction->launch.grid, *block = prediction->launch.block;

    fprintf(stderr,
            "mispredicted: %s<<<(%u, %u, %u), (%u, %u, %u)>>> %s %u bytes at %#" PRIx64 "\n",
            prediction->kernel_name, grid[0], grid[1], grid[2], block[0], block[1], block[2],
            access.flags & ACCESS_IS_WRITE ? "writes" : "reads", access.size, access.address);
    for (unsigned index = 0; index < prediction->region_count; index++) {
        const struct predicted_region *region = &prediction->regions[index];
        fprintf(stderr, "  predicted %s [%#" PRIx64 ", %#" PRIx64 ") %s\n",
                region->allows_writes ? "write" : "read ", region->interval.start,
                region->interval.end, coverage_names[region->coverage]);
    }
}

bool check_accesses(const struct prediction *prediction, const struct observed_access *accesses,
                    size_t access_count)
{
    for (size_t index = 0; index < access_count; index++) {
        enum coverage coverage = get_coverage(prediction, accesses[index]);
        totals.access_counts[coverage]++;
        if (coverage != COVERAGE_NONE)
            continue;
        if (totals.access_counts[COVERAGE_NONE] <= MAX_DESCRIBED_VIOLATIONS)
            describe_violation(prediction, accesses[index]);
        return false;
    }
    return true;
}

bool report_totals(void)
{
    const size_t *counts = totals.access_counts;
    fprintf(stderr,
            "totals: kernels=%zu unknown=%zu launches=%zu bounded=%zu allocation=%zu "
            "unconstrained=%zu loaded_pointer=%zu mispredicted=%zu\n",
            totals.kernel_count, totals.unknown_count, totals.launch_count,
            counts[COVERAGE_BOUNDED], counts[COVERAGE_ALLOCATION], counts[COVERAGE_UNCONSTRAINED],
            counts[COVERAGE_LOADED_POINTER], counts[COVERAGE_NONE]);
    return counts[COVERAGE_NONE] == 0;
}
