#include "footprint.h"

#include "driver/context_table.h"

static uintptr_t measure_gap(struct byte_range a, struct byte_range b)
{
    if (a.start > b.end)
        return a.start - b.end;
    return b.start > a.end ? b.start - a.end : 0;
}

void range_set_add(struct range_set *set, struct byte_range range)
{
    struct byte_range *nearest = nullptr;
    uintptr_t nearest_gap = UINTPTR_MAX;

    for (unsigned i = 0; i < set->count && nearest_gap; i++) {
        uintptr_t gap = measure_gap(set->ranges[i], range);

        if (gap < nearest_gap) {
            nearest = &set->ranges[i];
            nearest_gap = gap;
        }
    }
    if (!nearest || (nearest_gap && set->count < MAX_FOOTPRINT_RANGES)) {
        set->ranges[set->count++] = range;
        return;
    }
    if (range.start < nearest->start)
        nearest->start = range.start;
    if (range.end > nearest->end)
        nearest->end = range.end;
}

void footprint_add(struct footprint *footprint, struct byte_range range, bool is_written)
{
    range_set_add(is_written ? &footprint->writes : &footprint->reads, range);
}

void footprint_merge(struct footprint *footprint, const struct footprint *other)
{
    for (unsigned i = 0; i < other->reads.count; i++)
        range_set_add(&footprint->reads, other->reads.ranges[i]);
    for (unsigned i = 0; i < other->writes.count; i++)
        range_set_add(&footprint->writes, other->writes.ranges[i]);
}

/* Virtual memory can give the same bytes two addresses. */
static bool is_private(const struct allocation *allocation, const struct context *context)
{
    if (allocation->is_shared)
        return false;
    if (allocation->is_in_default_pool)
        return !has_several_contexts();
    return allocation_is_device_block(allocation) && allocation->context == context;
}

bool footprint_add_within(struct footprint *footprint, struct byte_range range, bool is_written,
                          const struct allocation *allocation, const struct context *context)
{
    if (range.start == range.end)
        return true;
    if (!allocation || !is_private(allocation, context) ||
        !allocation_contains(allocation, range.start, range.end - range.start))
        return false;
    footprint_add(footprint, range, is_written);
    return true;
}

static bool sets_overlap(const struct range_set *a, const struct range_set *b)
{
    for (unsigned i = 0; i < a->count; i++)
        for (unsigned j = 0; j < b->count; j++)
            if (a->ranges[i].start < b->ranges[j].end && b->ranges[j].start < a->ranges[i].end)
                return true;
    return false;
}

bool footprints_conflict(const struct footprint *a, const struct footprint *b)
{
    return sets_overlap(&a->writes, &b->writes) || sets_overlap(&a->writes, &b->reads) ||
           sets_overlap(&a->reads, &b->writes);
}
