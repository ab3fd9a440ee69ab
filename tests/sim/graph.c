#include "graph.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "breakpoint.h"
#include "context.h"
#include "copy.h"
#include "launch.h"
#include "memory.h"
#include "memset.h"
#include "settings.h"
#include "stream.h"
#include "system.h"

enum { TABLE_BYTES = 256 };

struct step {
    struct work work;
    size_t *after; /* indices of earlier steps */
    size_t after_count;
};

struct CUgraphNode_st {
    struct handle handle;
    CUgraph graph;
    uint64_t graph_id;
    size_t index;
    bool has_successor;
};

struct CUgraph_st {
    struct handle handle;
    uint64_t id;
    size_t count;
    struct step *steps;
    CUgraphNode *nodes;
};

struct CUgraphExec_st {
    struct handle handle;
    uint64_t graph_id;
    size_t count;
    struct step *steps;
    struct mark last_launch;
    unsigned launch_count;
};

static void release_steps(struct step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        work_release(&steps[i].work);
        free(steps[i].after);
    }
    free(steps);
}

static void release_graph(void *object)
{
    CUgraph graph = object;
    for (size_t i = 0; i < graph->count; i++)
        handle_destroy(graph->nodes[i]);
    free(graph->nodes);
    release_steps(graph->steps, graph->count);
}

static void release_exec(void *object)
{
    CUgraphExec exec = object;
    release_steps(exec->steps, exec->count);
}

static struct handle_kind node_kind = {.size = sizeof(struct CUgraphNode_st)};
static struct handle_kind graph_kind = {.size = sizeof(struct CUgraph_st),
                                        .release = release_graph};
static struct handle_kind exec_kind = {.size = sizeof(struct CUgraphExec_st),
                                       .release = release_exec};

CUgraph graph_create(void)
{
    static uint64_t last_id;
    CUgraph graph = handle_create(&graph_kind, NULL);
    graph->id = ++last_id;
    return graph;
}

CUgraphNode graph_add(CUgraph graph, const CUgraphNode *after, size_t count,
                      const struct work *work)
{
    struct step step = {*work, system_resize(NULL, count * sizeof(size_t)), count};
    for (size_t i = 0; i < count; i++) {
        step.after[i] = after[i]->index;
        after[i]->has_successor = true;
    }

    CUgraphNode node = handle_create(&node_kind, NULL);
    node->graph = graph;
    node->graph_id = graph->id;
    node->index = graph->count++;
    graph->steps = system_resize(graph->steps, graph->count * sizeof step);
    graph->nodes = system_resize(graph->nodes, graph->count * sizeof(CUgraphNode));
    graph->steps[node->index] = step;
    return graph->nodes[node->index] = node;
}

bool graph_ends_in(CUgraph graph, const CUgraphNode *nodes, size_t count)
{
    for (size_t i = 0; i < graph->count; i++) {
        bool accounted_for = graph->nodes[i]->has_successor;
        for (size_t j = 0; j < count; j++)
            accounted_for |= nodes[j] == graph->nodes[i];
        if (!accounted_for)
            return false;
    }
    return true;
}

static bool belongs_to(CUgraphNode node, uint64_t graph_id)
{
    return handle_is(node, &node_kind) && node->graph_id == graph_id;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags)
{
    ENTER(cuGraphCreate, NEEDS_INIT);
    if (flags != 0)
        return CUDA_ERROR_INVALID_VALUE;
    *graph = graph_create();
    return CUDA_SUCCESS;
}

static CUresult destroy(void *object, const struct handle_kind *kind)
{
    if (!handle_is(object, kind))
        return CUDA_ERROR_INVALID_VALUE;
    handle_destroy(object);
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph)
{
    ENTER(cuGraphDestroy, NEEDS_INIT);
    return destroy(graph, &graph_kind);
}

CUresult cuGraphExecDestroy(CUgraphExec exec)
{
    ENTER(cuGraphExecDestroy, NEEDS_INIT);
    TRY(capture_check_unsafe_call());
    return destroy(exec, &exec_kind);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    ENTER(cuGraphGetNodes, NEEDS_INIT);
    if (!handle_is(graph, &graph_kind))
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->count ? graph->nodes[i] : NULL;
    if (!nodes || *count > graph->count)
        *count = graph->count;
    return CUDA_SUCCESS;
}

static CUresult add_node(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                         struct work *work)
{
    bool valid = handle_is(graph, &graph_kind);
    for (size_t i = 0; valid && i < count; i++)
        valid = belongs_to(after[i], graph->id);
    if (!valid) {
        work_release(work);
        return CUDA_ERROR_INVALID_VALUE;
    }
    *node = graph_add(graph, after, count, work);
    return CUDA_SUCCESS;
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                 size_t count, const CUDA_KERNEL_NODE_PARAMS *launch)
{
    ENTER(cuGraphAddKernelNode_v2, NEEDS_CONTEXT);
    struct work work;
    TRY(launch_describe(launch, context_current(), &work));
    return add_node(node, graph, after, count, &work);
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID id,
                                       const CUkernelNodeAttrValue *value)
{
    ENTER(cuGraphKernelNodeSetAttribute, NEEDS_INIT);
    if (!handle_is(node, &node_kind) || node->graph->steps[node->index].work.kind != WORK_KERNEL)
        return CUDA_ERROR_INVALID_VALUE;
    return launch_set_attribute(&node->graph->steps[node->index].work, id, value);
}

CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context)
{
    ENTER(cuGraphAddMemsetNode, NEEDS_INIT);
    struct work work;
    TRY(context_status(context));
    TRY(memset_describe(fill, &work));
    return add_node(node, graph, after, count, &work);
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, const CUDA_MEMCPY3D *copy, CUcontext context)
{
    ENTER(cuGraphAddMemcpyNode, NEEDS_INIT);
    struct work work;
    TRY(context_status(context));
    TRY(copy_describe(copy, &work));
    return add_node(node, graph, after, count, &work);
}

/* A programmatic edge orders only a kernel that waits by itself. */
CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edge, size_t count)
{
    ENTER(cuGraphAddDependencies_v2, NEEDS_INIT);
    if (!handle_is(graph, &graph_kind) || !belongs_to(*from, graph->id) ||
        !belongs_to(*to, graph->id))
        return CUDA_ERROR_INVALID_VALUE;
    if (count != 1 || (*from)->index >= (*to)->index)
        return CUDA_ERROR_NOT_SUPPORTED;

    struct step *first = &graph->steps[(*from)->index], *next = &graph->steps[(*to)->index];
    if (edge && edge->type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC) {
        if (first->work.kind != WORK_KERNEL || next->work.kind != WORK_KERNEL)
            return CUDA_ERROR_INVALID_VALUE;
        if (!next->work.kernel.code->awaits)
            return CUDA_SUCCESS;
    }
    next->after = system_resize(next->after, ++next->after_count * sizeof(size_t));
    next->after[next->after_count - 1] = (*from)->index;
    (*from)->has_successor = true;
    return CUDA_SUCCESS;
}

__attribute__((visibility("default"))) atomic_int sim_instantiation_breakpoint;

static bool change_breakpoint_state(int expected, int desired)
{
    return atomic_compare_exchange_strong(&sim_instantiation_breakpoint, &expected, desired);
}

/* Other threads' calls proceed meanwhile, because system_nap releases the driver's lock. */
static void stop_at_breakpoint(void)
{
    if (!change_breakpoint_state(BREAKPOINT_ENABLED, BREAKPOINT_HIT))
        return;
    for (int elapsed_ms = 0;
         elapsed_ms < BREAKPOINT_TIMEOUT_MS && sim_instantiation_breakpoint == BREAKPOINT_HIT;
         elapsed_ms++)
        system_nap(1000);
    change_breakpoint_state(BREAKPOINT_HIT, BREAKPOINT_TIMED_OUT);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *result, CUgraph graph, unsigned long long flags)
{
    ENTER(cuGraphInstantiateWithFlags, NEEDS_CONTEXT);
    stop_at_breakpoint();
    if (!handle_is(graph, &graph_kind))
        return CUDA_ERROR_INVALID_VALUE;
    if (flags != 0)
        return CUDA_ERROR_NOT_SUPPORTED;

    CUgraphExec exec = *result = handle_create(&exec_kind, context_current());
    exec->graph_id = graph->id;
    exec->count = graph->count;
    exec->steps = system_duplicate(graph->steps, graph->count * sizeof(struct step));
    for (size_t i = 0; i < exec->count; i++) {
        struct step *step = &exec->steps[i];
        step->work = work_clone(&step->work);
        step->after = system_duplicate(step->after, step->after_count * sizeof(size_t));
    }
    return CUDA_SUCCESS;
}

/* Refuses whatever the documentation lets the real driver refuse. */
static bool may_replace(const struct work *old, const struct work *new)
{
    if (old->kind != new->kind)
        return false;
    if (old->kind == WORK_COPY)
        return old->copy.height * old->copy.depth == 1 && new->copy.height * new->copy.depth == 1;
    if (old->kind == WORK_MEMSET)
        return old->memset.width == new->memset.width && old->memset.height == new->memset.height &&
               old->memset.elementSize == new->memset.elementSize &&
               (old->memset.height == 1 || old->memset.pitch == new->memset.pitch);
    return true;
}

static CUresult patch(CUgraphExec exec, CUgraphNode node, struct work *work)
{
    if (!handle_is(exec, &exec_kind) || !belongs_to(node, exec->graph_id) ||
        node->index >= exec->count || !may_replace(&exec->steps[node->index].work, work)) {
        work_release(work);
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (work->kind == WORK_KERNEL)
        work->kernel.thread.grid_id = exec->steps[node->index].work.kernel.thread.grid_id;
    work_release(&exec->steps[node->index].work);
    exec->steps[node->index].work = *work;
    return CUDA_SUCCESS;
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec exec, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS *launch)
{
    ENTER(cuGraphExecKernelNodeSetParams_v2, NEEDS_CONTEXT);
    struct work work;
    TRY(launch_describe(launch, context_current(), &work));
    return patch(exec, node, &work);
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context)
{
    ENTER(cuGraphExecMemsetNodeSetParams, NEEDS_INIT);
    struct work work;
    TRY(context_status(context));
    TRY(memset_describe(fill, &work));
    return patch(exec, node, &work);
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D *copy, CUcontext context)
{
    ENTER(cuGraphExecMemcpyNodeSetParams, NEEDS_INIT);
    struct work work;
    TRY(context_status(context));
    TRY(copy_describe(copy, &work));
    return patch(exec, node, &work);
}

struct turn {
    size_t rank, index;
};

static int compare_turns(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;

    if (a->rank != b->rank)
        return a->rank > b->rank ? 1 : -1;
    return (a->index < b->index) - (a->index > b->index);
}

/* An order that respects the edges and nothing else. Each step runs as early as it can, or at a
 * seeded delay, and of equals the last goes first. The caller frees the result. */
static struct turn *order_steps(CUgraphExec exec, bool is_random)
{
    struct turn *turns = system_resize(NULL, exec->count * sizeof *turns);

    for (size_t i = 0; i < exec->count; i++) {
        const struct step *step = &exec->steps[i];
        size_t latest = 0;
        for (size_t j = 0; j < step->after_count; j++)
            if (turns[step->after[j]].rank > latest)
                latest = turns[step->after[j]].rank;
        turns[i] = (struct turn){latest + 1 + (is_random ? settings_random(exec->count) : 0), i};
    }
    qsort(turns, exec->count, sizeof *turns, compare_turns);
    return turns;
}

/* The plain cost is for each step of the critical path, and the tuned cost for each other. */
static uint64_t compute_cost(CUgraphExec exec)
{
    if (!exec->count || (!settings()->plain_cost_ms && !settings()->tuned_cost_ms))
        return 0;

    struct turn *turns = order_steps(exec, false);
    size_t depth = turns[exec->count - 1].rank;

    free(turns);
    return depth * settings()->plain_cost_ms + (exec->count - depth) * settings()->tuned_cost_ms;
}

/* The real driver sometimes does this at the first use of a graph. It keeps the memory. */
static CUresult enlarge_tables(CUcontext context)
{
    memory_take_for_driver(context, TABLE_BYTES);
    return context_wait(context);
}

static CUresult launch_graph(CUgraphExec exec, CUstream stream)
{
    TRY(stream_find(stream, &stream));
    if (!handle_is(exec, &exec_kind))
        return CUDA_ERROR_INVALID_VALUE;
    TRY(capture_refuse(stream));
    if (!exec->last_launch.queue)
        TRY(enlarge_tables(stream->handle.context));
    TRY(stream_submit_barrier(stream, exec->last_launch));

    CUresult result = CUDA_SUCCESS;
    struct turn *turns = order_steps(exec, exec->launch_count++ % 2);
    for (size_t i = 0; i < exec->count && result == CUDA_SUCCESS; i++) {
        struct work work = work_clone(&exec->steps[turns[i].index].work);
        work.cost_ms = i ? 0 : compute_cost(exec);
        result = stream_submit(stream, &work);
    }
    free(turns);
    exec->last_launch = queue_end(stream->queue);
    return result;
}

STREAM_ENTRY(cuGraphLaunch, _ptsz, (CUgraphExec exec, CUstream stream), launch_graph(exec, stream))
