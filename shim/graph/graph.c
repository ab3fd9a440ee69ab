#include "graph.h"

#include "driver/api.h"

#include <stdlib.h>

struct graph *graph_create(CUstream stream, const struct node *first, unsigned count,
                           const struct dependencies *dependencies)
{
    const struct node *end = first;
    bool refers_to_memory = false;

    for (unsigned i = 0; i < count; i++, end = node_get_next(end))
        refers_to_memory |= !end->kernel;

    size_t size = (const char *)end - (const char *)first;
    struct graph *graph = malloc(sizeof *graph + size);

    if (!graph)
        return nullptr;
    *graph = (struct graph){.stream = stream,
                            .count = count,
                            .refers_to_memory = refers_to_memory,
                            .dependencies = *dependencies,
                            .size = size};
    memcpy(graph->nodes, first, size);
    return graph;
}

void graph_destroy(struct context *context, struct graph *graph)
{
    trial_cancel(context, &graph->trial);
    if (graph->executable)
        driver.cuGraphExecDestroy(graph->executable);
    if (graph->source)
        driver.cuGraphDestroy(graph->source);
    free(graph);
}

static bool add_dependencies(const struct context *context, const struct graph *graph,
                             const struct node *const *nodes, unsigned index)
{
    uint32_t predecessors = graph->dependencies.predecessors[index];
    bool is_only_edge = __builtin_popcount(predecessors) == 1;

    for (; predecessors; predecessors &= predecessors - 1) {
        int from = __builtin_ctz(predecessors);
        CUgraphEdgeData edge =
            is_only_edge ? node_get_edge(context, nodes[from], nodes[index]) : (CUgraphEdgeData){};

        if (driver.cuGraphAddDependencies(graph->source, &graph->handles[from],
                                          &graph->handles[index], &edge, 1) != CUDA_SUCCESS)
            return false;
    }
    return true;
}

bool graph_create_source(const struct context *context, struct graph *graph)
{
    const struct node *node = (const struct node *)graph->nodes, *nodes[MAX_BATCH_LENGTH];
    CUgraph source;

    if (driver.cuGraphCreate(&source, 0) != CUDA_SUCCESS)
        return false;
    graph->source = source;
    for (unsigned i = 0; i < graph->count; i++, node = node_get_next(node)) {
        nodes[i] = node;
        if (node_add_to_graph(context, node, source, &graph->handles[i]) != CUDA_SUCCESS ||
            !add_dependencies(context, graph, nodes, i))
            return false;
    }
    return true;
}

static bool patch_graph(struct context *context, struct graph *graph, CUstream stream,
                        const struct node *node, unsigned count)
{
    struct node *old = (struct node *)graph->nodes;

    if (graph->stream != stream || graph->count != count)
        return false;
    for (unsigned i = 0; i < count; i++, node = node_get_next(node), old = node_get_next(old)) {
        if (node_get_identity(old) != node_get_identity(node))
            return false;
        if (memcmp(old, node, node->size) == 0)
            continue;
        if (node_patch(context, node, graph->executable, graph->handles[i]) != CUDA_SUCCESS)
            return false;
        memcpy(old, node, node->size);
        context->benefit_points += PATCH_POINTS;
    }
    return true;
}

bool graph_launch(struct context *context, struct graph *graph, CUstream stream,
                  const struct node *first, unsigned count)
{
    if (!patch_graph(context, graph, stream, first, count) ||
        driver.cuGraphLaunch(graph->executable, stream) != CUDA_SUCCESS)
        return false;
    graph->has_launched = true;
    context->counters.graphs_launched++;
    for (unsigned i = 0; i < count; i++, first = node_get_next(first))
        context->counters.launches_replayed += first->kind == NODE_LAUNCH;
    return true;
}

bool graph_refers_to(const struct graph *graph, const struct allocation *allocation)
{
    const struct node *node = (const struct node *)graph->nodes;

    for (unsigned i = 0; graph->refers_to_memory && i < graph->count;
         i++, node = node_get_next(node))
        if (node_refers_to(node, allocation))
            return true;
    return false;
}
