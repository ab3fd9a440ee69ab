/* The functions of a module, and the closure of their traits over calls. All zero is empty. */
#ifndef SLIPSTREAM_IMAGE_CALL_GRAPH_H
#define SLIPSTREAM_IMAGE_CALL_GRAPH_H

#include "bytes.h"

/* The node that an indirect call reaches. It calls every function that is not a kernel. */
constexpr uint32_t INDIRECT_CALL_NODE = 0;

struct call_node {
    unsigned traits;
    uint32_t first_edge; /* the list of callers: 1 + an index of `edges`, or 0 at its end */
    bool is_stacked;     /* during propagation */
    struct call_node *next_in_stack;
};

struct call_edge {
    uint32_t caller;
    uint32_t next_edge;
};

struct call_graph {
    struct call_node *nodes;
    size_t node_count;
    size_t node_capacity;
    struct call_edge *edges;
    size_t edge_count;
    size_t edge_capacity;
};

/* Appends `count` nodes that have no traits. Returns false if memory runs out. */
bool call_graph_add_nodes(struct call_graph *graph, size_t count);

/* Returns false if memory runs out. */
bool call_graph_add_call(struct call_graph *graph, uint32_t caller, uint32_t callee);

/* Adds to each node the traits of every node that it can reach. */
void call_graph_propagate_traits(struct call_graph *graph);

void call_graph_clear(struct call_graph *graph);

/* Returns the traits of a function that the module declares and does not define. */
unsigned get_external_function_traits(struct bytes name);

#endif
