/* One operation that can be buffered: a launch, a memset or a device-to-device copy. */
#ifndef SLIPSTREAM_NODE_H
#define SLIPSTREAM_NODE_H

#include "driver/context.h"
#include "kernel/kernel.h"
#include "kernel/launch_attributes.h"

enum node_kind { NODE_LAUNCH, NODE_HELPER, NODE_MEMSET, NODE_COPY };

/* Nodes lie end to end, and are compared as bytes: there is no padding, and unused fields are 0. */
struct node {
    uint32_t size; /* with the arguments, rounded up to keep the next node aligned */
    enum node_kind kind;
    const struct kernel *kernel; /* of a launch or a helper kernel */
    CUdeviceptr to, from;
    uint64_t bytes;
    uint32_t value, value_bytes;
    struct launch_config config;
    struct launch_attributes attributes;
    unsigned char arguments[];
};

union node_buffer {
    struct node node;
    unsigned char bytes[sizeof(struct node) + MAX_ARGUMENT_BYTES];
};

static inline struct node *node_get_next(const struct node *node)
{
    return (struct node *)((const char *)node + node->size);
}

/* Returns NULL for a memset or a copy. */
static inline CUfunction node_get_kernel_handle(const struct node *node)
{
    return node->kernel ? node->kernel->handle : nullptr;
}

struct node node_make_memset(CUdeviceptr to, unsigned value, unsigned value_bytes, size_t bytes);
struct node node_make_copy(CUdeviceptr to, CUdeviceptr from, size_t bytes);

/* Returns false if the arguments are unknown. */
bool node_make_launch(union node_buffer *buffer, const struct kernel *kernel,
                      const struct launch_config *config, void **parameters, void **extra);

/* Returns a hash of what decides whether the driver accepts a launch, or 0 if its grid is invalid.
 */
uint64_t node_get_validation_key(const struct node *node);

/* Nodes with the same identity can replace each other in a graph. */
uint64_t node_get_identity(const struct node *node);

bool node_refers_to(const struct node *node, const struct allocation *allocation);

CUresult node_submit(const struct node *node, CUstream stream);
CUresult node_add_to_graph(const struct context *context, const struct node *node, CUgraph graph,
                           CUgraphNode *added);
CUresult node_patch(const struct context *context, const struct node *node, CUgraphExec graph,
                    CUgraphNode handle);

/* Returns the kind of edge for a node that depends on no other than `from`. */
CUgraphEdgeData node_get_edge(const struct context *context, const struct node *from,
                              const struct node *to);

#endif
