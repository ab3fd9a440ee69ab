/* One CUDA graph of our own: a sequence of nodes, and the dependencies between them. */
#ifndef SLIPSTREAM_GRAPH_H
#define SLIPSTREAM_GRAPH_H

#include "dependencies.h"
#include "stream/trial_timer.h"

struct graph {
    uintptr_t key;
    CUstream stream;
    CUgraph source;
    CUgraphExec executable;
    int64_t last_sequence;
    TAILQ_ENTRY(graph) link;
    unsigned count;
    bool refers_to_memory, has_launched;
    bool is_obsolete; /* to be destroyed once it is instantiated */

    /* Of a linear graph: whether the same sequence is faster with branches, and its last such
     * graph. */
    unsigned replay_count;
    struct trial trial;
    uintptr_t branched_key;

    struct dependencies dependencies;
    uint64_t checked_version; /* of exposure_get_version, when they were last found for `nodes` */
    CUgraphNode handles[MAX_BATCH_LENGTH];
    size_t size;
    uint64_t nodes[]; /* as last patched */
};

/* Makes no driver call. Returns NULL without memory. */
struct graph *graph_create(CUstream stream, const struct node *first, unsigned count,
                           const struct dependencies *dependencies);
void graph_destroy(struct context *context, struct graph *graph);

bool graph_create_source(const struct context *context, struct graph *graph);

/* Patches the nodes that have changed, and launches the graph. Returns false if that fails, or if
 * the sequence is another with the same key. */
bool graph_launch(struct context *context, struct graph *graph, CUstream stream,
                  const struct node *first, unsigned count);

bool graph_refers_to(const struct graph *graph, const struct allocation *allocation);

#endif
