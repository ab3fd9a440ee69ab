#include "graph_cache.h"

#include "base/hash.h"
#include "base/tree.h"
#include "branches.h"
#include "driver/api.h"
#include "graph.h"
#include "memory/exposure.h"
#include "stream/idle.h"

#include <sched.h>

void graph_cache_init(struct context *context)
{
    TAILQ_INIT(&context->graphs->by_age);
}

static uintptr_t compute_key(CUstream stream, const struct node *node, unsigned count)
{
    uint64_t key = (uintptr_t)stream;

    /* Two threads' per-thread streams share a handle. */
    if (stream == CU_STREAM_PER_THREAD)
        key = (uintptr_t)&this_thread;
    for (; count; count--, node = node_get_next(node))
        key = hash_add(key, node_get_identity(node));
    return key;
}

static struct repeat_record *get_repeat_record(struct graph_cache *cache, uintptr_t key)
{
    struct repeat_record *record = &cache->repeats[key % COUNT_OF(cache->repeats)];

    /* Chance cuts repeat too, given time. Their graphs would only take memory. */
    if (record->tag != key >> 32 ||
        cache->sequence_count - record->last_sequence > STALE_SEQUENCE_COUNT)
        *record = (struct repeat_record){.tag = key >> 32};
    record->last_sequence = cache->sequence_count;
    return record;
}

/* Counts a repeat, and returns whether a graph would have saved what it costs by now. */
static bool note_repeat(struct graph_cache *cache, uintptr_t key, int count)
{
    struct repeat_record *record = get_repeat_record(cache, key);

    if (record->count < (GRAPH_COST_LAUNCHES + NODE_COST_LAUNCHES * count) / count ||
        backoff_is_active(&record->failure_backoff, record->count)) {
        record->count++;
        return false;
    }
    if (cache->pending)
        return false;
    record->count = 0;
    backoff_reset(&record->failure_backoff);
    return true;
}

static void destroy_graph(struct context *context, struct graph *graph)
{
    struct graph_cache *cache = context->graphs;

    if (graph == cache->pending && cache->is_instantiating) {
        graph->is_obsolete = true;
        return;
    }
    if (graph == cache->pending)
        cache->pending = nullptr;
    tree_remove(&cache->by_key, (void *)graph->key);
    TAILQ_REMOVE(&cache->by_age, graph, link);
    cache->node_count -= graph->count + GRAPH_OVERHEAD_NODES;
    graph_destroy(context, graph);
}

static void destroy_failed_graph(struct context *context, struct graph *graph)
{
    struct repeat_record *record = get_repeat_record(context->graphs, graph->key);

    backoff_note_failure(&record->failure_backoff, FAILED_GRAPH_BACKOFF, record->count);
    destroy_graph(context, graph);
}

/* A cycle of sequences too long for the cache would evict each graph before its next use. So only
 * stale graphs are evicted. */
static bool make_space(struct context *context, unsigned count)
{
    struct graph_cache *cache = context->graphs;

    while (cache->node_count + count + GRAPH_OVERHEAD_NODES > MAX_GRAPH_CACHE_NODES) {
        struct graph *oldest = TAILQ_FIRST(&cache->by_age);

        if (cache->sequence_count - oldest->last_sequence < STALE_SEQUENCE_COUNT)
            return false;
        destroy_graph(context, oldest);
    }
    return true;
}

/* Operations that are about to be submitted. */
struct sequence {
    struct stream *stream;
    const struct node *first;
    unsigned count;
};

static void add_pending_graph(struct context *context, uintptr_t key, struct sequence sequence,
                              const struct dependencies *dependencies)
{
    struct graph_cache *cache = context->graphs;
    struct graph *graph =
        make_space(context, sequence.count)
            ? graph_create(sequence.stream->handle, sequence.first, sequence.count, dependencies)
            : nullptr;

    if (!graph)
        return;
    graph->key = key;
    graph->last_sequence = cache->sequence_count;
    if (!tree_add(&cache->by_key, graph)) {
        graph_destroy(context, graph);
        return;
    }
    TAILQ_INSERT_TAIL(&cache->by_age, graph, link);
    cache->node_count += sequence.count + GRAPH_OVERHEAD_NODES;
    cache->pending = graph;
}

static bool instantiate_graph(struct context *context, struct graph *graph)
{
    CUgraphExec executable;

    context->graphs->is_instantiating = true;
    context_release(context);

    CUresult result = driver.cuGraphInstantiateWithFlags(&executable, graph->source, 0);

    context_reacquire(context);
    context->graphs->is_instantiating = false;
    if (result == CUDA_SUCCESS)
        graph->executable = executable;
    return graph->executable;
}

void graph_cache_build_pending(struct context *context)
{
    struct graph_cache *cache = context->graphs;
    struct graph *graph = cache->pending;

    assert_locked(context);
    if (!context_may_optimize(context) || !wait_until_idle(context)) {
        destroy_graph(context, graph);
    } else if (!graph_create_source(context, graph) || !instantiate_graph(context, graph)) {
        destroy_failed_graph(context, graph);
    } else {
        context->counters.graphs_built++;
        cache->pending = nullptr;
        if (graph->is_obsolete)
            destroy_graph(context, graph);
    }
}

void graph_cache_wait_for_build(struct context *context)
{
    while (context->graphs->is_instantiating) {
        context_release(context);
        sched_yield();
        context_reacquire(context);
    }
}

static bool is_ready(struct context *context, const struct graph *graph)
{
    return graph != context->graphs->pending && (graph->has_launched || wait_until_idle(context));
}

/* Returns the graph with this key if it can be launched. Without one, it counts a repeat. NULL
 * `dependencies` are linear. */
static struct graph *find_graph(struct context *context, uintptr_t key, struct sequence sequence,
                                const struct dependencies *dependencies)
{
    struct graph *graph = tree_find(&context->graphs->by_key, (void *)key);

    if (!graph && note_repeat(context->graphs, key, (int)sequence.count)) {
        struct dependencies linear = make_linear_dependencies();

        add_pending_graph(context, key, sequence, dependencies ? dependencies : &linear);
    }
    return graph && is_ready(context, graph) ? graph : nullptr;
}

static void note_use(struct graph_cache *cache, struct graph *graph)
{
    graph->last_sequence = cache->sequence_count;
    TAILQ_REMOVE(&cache->by_age, graph, link);
    TAILQ_INSERT_TAIL(&cache->by_age, graph, link);
}

static bool launch_or_destroy(struct context *context, struct graph *graph,
                              struct sequence sequence)
{
    note_use(context->graphs, graph);
    if (graph_launch(context, graph, sequence.stream->handle, sequence.first, sequence.count))
        return true;
    destroy_failed_graph(context, graph);
    return false;
}

/* Other arguments can alias anew, so the dependencies are part of the key. */
static struct graph *find_branched_graph(struct context *context, struct graph *linear,
                                         struct sequence sequence)
{
    struct graph *graph = tree_find(&context->graphs->by_key, (void *)linear->branched_key);
    uint64_t version = exposure_get_version();
    struct dependencies dependencies;

    if (graph && graph->checked_version == version &&
        memcmp(graph->nodes, sequence.first, graph->size) == 0)
        return graph;

    enum parallelism parallelism = find_dependencies(context, sequence.first, sequence.count,
                                                     context->branches->footprints, &dependencies);

    if (parallelism == PARALLELISM_NONE && linear->trial.verdict == TRIAL_OPEN)
        linear->trial.verdict = TRIAL_LOST;
    if (parallelism != PARALLELISM_FOUND)
        return nullptr;
    linear->branched_key = hash_add_bytes(linear->key, &dependencies, sizeof dependencies);
    graph = find_graph(context, linear->branched_key, sequence, &dependencies);
    if (!graph || memcmp(&graph->dependencies, &dependencies, sizeof dependencies) != 0)
        return nullptr;
    graph->checked_version = version;
    return graph;
}

static bool may_try_branches(struct graph *linear)
{
    if (linear->trial.verdict != TRIAL_OPEN)
        return linear->trial.verdict == TRIAL_WON;
    if (++linear->replay_count > MAX_BRANCH_TRIAL_REPLAYS || linear->count == 1 ||
        !process.settings.branches || process.settings.reach == REACH_ANY)
        linear->trial.verdict = TRIAL_LOST;
    return linear->trial.verdict == TRIAL_OPEN && linear->replay_count > MIN_BRANCH_TRIAL_REPLAYS;
}

/* Launches the sequence with branches, or linearly, as the trial requires. */
static bool replay_with_trial(struct context *context, struct graph *linear,
                              struct sequence sequence)
{
    struct trial *trial = &linear->trial;
    bool is_sampled =
        trial->verdict == TRIAL_OPEN && trial_timer_poll(context) && trial->verdict == TRIAL_OPEN;
    bool is_turn_of_branches =
        is_sampled ? trial_get_next_method(trial) == METHOD_NEW : trial->verdict == TRIAL_WON;
    struct graph *branched = nullptr;

    note_use(context->graphs, linear);
    if (is_turn_of_branches && branches_are_allowed(context, sequence.stream))
        branched = find_branched_graph(context, linear, sequence);
    else if (is_sampled &&
             request_summaries(context, sequence.first, sequence.count) == PARALLELISM_NONE)
        trial->verdict = TRIAL_LOST;
    is_sampled &= trial->verdict == TRIAL_OPEN && (branched || !is_turn_of_branches);
    if (is_sampled)
        trial_begin_sample(context, trial, branched ? METHOD_NEW : METHOD_PLAIN, sequence.stream);

    bool is_launched = launch_or_destroy(context, branched ? branched : linear, sequence);

    if (is_launched && branched)
        branches_note_launch(context, sequence.stream);
    if (!is_launched)
        trial_cancel(context, nullptr);
    else if (is_sampled)
        trial_end_sample(context, sequence.stream);
    return is_launched;
}

/* Building a graph for one long kernel would only disturb the program's timing of it. */
static bool could_gain(const struct node *first, unsigned count)
{
    return count > 1 || first->kind != NODE_LAUNCH || profile_is_short(&first->kernel->profile);
}

bool graph_replay(struct context *context, struct stream *stream, const struct node *first,
                  unsigned count)
{
    struct sequence sequence = {stream, first, count};
    uintptr_t key = compute_key(stream->handle, first, count);

    assert_locked(context);
    this_thread.is_call_slow = true;
    context->graphs->sequence_count++;
    if (!could_gain(first, count) && !tree_find(&context->graphs->by_key, (void *)key))
        return false;
    context->benefit_points += (int64_t)count * REPLAYABLE_POINTS;

    struct graph *graph = find_graph(context, key, sequence, nullptr);

    if (!graph)
        return false;
    return may_try_branches(graph) ? replay_with_trial(context, graph, sequence)
                                   : launch_or_destroy(context, graph, sequence);
}

/* Evicts all graphs if `allocation` is NULL. */
void graph_cache_evict_users(struct context *context, const struct allocation *allocation)
{
    assert_locked(context);
    for (struct graph *graph = TAILQ_FIRST(&context->graphs->by_age), *next; graph; graph = next) {
        next = TAILQ_NEXT(graph, link);
        if (!allocation || graph_refers_to(graph, allocation))
            destroy_graph(context, graph);
    }
}

void graph_cache_clear(struct context *context)
{
    graph_cache_evict_users(context, nullptr);
}
