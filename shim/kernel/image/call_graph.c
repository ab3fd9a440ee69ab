#include "call_graph.h"

#include "traits.h"

bool call_graph_add_nodes(struct call_graph *graph, size_t count)
{
    struct call_node *nodes = reserve_array(graph->nodes, &graph->node_capacity,
                                            graph->node_count + count, sizeof *nodes);
    if (!nodes)
        return false;
    memset(nodes + graph->node_count, 0, count * sizeof *nodes);
    graph->nodes = nodes;
    graph->node_count += count;
    return true;
}

bool call_graph_add_call(struct call_graph *graph, uint32_t caller, uint32_t callee)
{
    uint32_t first_edge = graph->nodes[callee].first_edge;
    if (caller == callee || (first_edge != 0 && graph->edges[first_edge - 1].caller == caller))
        return true;
    struct call_edge *edges =
        reserve_array(graph->edges, &graph->edge_capacity, graph->edge_count + 1, sizeof *edges);
    if (!edges)
        return false;
    edges[graph->edge_count++] = (struct call_edge){caller, first_edge};
    graph->edges = edges;
    graph->nodes[callee].first_edge = graph->edge_count;
    return true;
}

static void push_node(struct call_node **stack, struct call_node *node)
{
    if (node->is_stacked)
        return;
    node->is_stacked = true;
    node->next_in_stack = *stack;
    *stack = node;
}

/* A node enters the stack again only when it gains a trait, so the time is linear in the edges. */
void call_graph_propagate_traits(struct call_graph *graph)
{
    struct call_node *stack = nullptr;
    for (size_t index = 0; index < graph->node_count; index++)
        push_node(&stack, &graph->nodes[index]);
    while (stack) {
        struct call_node *callee = stack;
        stack = callee->next_in_stack;
        callee->is_stacked = false;
        for (uint32_t edge = callee->first_edge; edge; edge = graph->edges[edge - 1].next_edge) {
            struct call_node *caller = &graph->nodes[graph->edges[edge - 1].caller];
            if (callee->traits & ~caller->traits)
                push_node(&stack, caller);
            caller->traits |= callee->traits;
        }
    }
}

void call_graph_clear(struct call_graph *graph)
{
    free(graph->nodes);
    free(graph->edges);
    *graph = (struct call_graph){};
}

unsigned get_external_function_traits(struct bytes name)
{
    if (equals_string(name, "vprintf") || equals_string(name, "malloc") ||
        equals_string(name, "free"))
        return 0;
    return equals_string(name, "__assertfail") ? TRAIT_MAY_TRAP : TRAITS_UNKNOWN;
}
