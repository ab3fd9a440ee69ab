#include "dependencies.h"

#include "kernel/kernel_table.h"
#include "kernel/launch_footprint.h"

enum parallelism request_summaries(struct context *context, const struct node *node, unsigned count)
{
    enum parallelism result = PARALLELISM_FOUND;

    for (; count; count--, node = node_get_next(node)) {
        if (node->kind != NODE_LAUNCH)
            continue;
        if (node->kernel->traits & TRAIT_MAY_TRAP ||
            (node->kernel->is_analyzed && kernel_may_spin(node->kernel)))
            return PARALLELISM_NONE;
        if (!node->kernel->is_analyzed) {
            kernel_find(context, node->kernel->handle)->needs_footprint = true;
            result = PARALLELISM_UNKNOWN;
        }
    }
    return result;
}

static bool add_range(const struct context *context, CUdeviceptr address, size_t size,
                      bool is_written, struct footprint *footprint)
{
    struct allocation allocation = allocation_find(address);

    return footprint_add_within(footprint, (struct byte_range){address, address + size}, is_written,
                                &allocation, context);
}

static bool find_footprint(const struct context *context, const struct node *node,
                           struct footprint *footprint)
{
    if (node->kernel) {
        const struct footprint *found =
            kernel_find_footprint(context, node->kernel, &node->config, node->arguments);

        if (found)
            *footprint = *found;
        return found;
    }
    footprint_clear(footprint);
    return add_range(context, node->to, node->bytes, true, footprint) &&
           (node->kind != NODE_COPY ||
            add_range(context, node->from, node->bytes, false, footprint));
}

/* A node without a footprint conflicts with every other. */
enum parallelism find_dependencies(struct context *context, const struct node *first,
                                   unsigned count, struct footprint *footprints,
                                   struct dependencies *dependencies)
{
    enum parallelism result = request_summaries(context, first, count);
    uint32_t ancestors[MAX_BATCH_LENGTH] = {}, unbounded = 0;
    unsigned depths[MAX_BATCH_LENGTH] = {};
    const struct node *node = first;

    *dependencies = (struct dependencies){};
    for (unsigned i = 0; i < count && result == PARALLELISM_FOUND;
         i++, node = node_get_next(node)) {
        unbounded |= (uint32_t)!find_footprint(context, node, &footprints[i]) << i;
        for (unsigned j = i; j-- > 0;) {
            if (ancestors[i] >> j & 1 || !((unbounded >> i | unbounded >> j) & 1 ||
                                           footprints_conflict(&footprints[i], &footprints[j])))
                continue;
            dependencies->predecessors[i] |= 1U << j;
            ancestors[i] |= ancestors[j] | 1U << j;
            if (depths[j] > depths[i])
                depths[i] = depths[j];
        }
        if (++depths[i] * 100 > count * MAX_CRITICAL_PATH_PERCENT)
            result = PARALLELISM_NONE;
    }
    return result;
}

struct dependencies make_linear_dependencies(void)
{
    struct dependencies dependencies = {};

    for (unsigned i = 1; i < MAX_BATCH_LENGTH; i++)
        dependencies.predecessors[i] = 1U << (i - 1);
    return dependencies;
}
