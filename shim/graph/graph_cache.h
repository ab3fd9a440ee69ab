/* A bounded cache of graphs for the sequences of operations that repeat. */
#ifndef SLIPSTREAM_GRAPH_CACHE_H
#define SLIPSTREAM_GRAPH_CACHE_H

#include "node.h"
#include "stream/stream_table.h"

#include <sys/queue.h>

struct repeat_record {
    uint32_t tag;
    int32_t count;
    int64_t last_sequence;
    struct backoff failure_backoff; /* its position is `count` */
};

struct graph_cache {
    void *by_key;
    TAILQ_HEAD(, graph) by_age;
    unsigned node_count; /* with GRAPH_OVERHEAD_NODES for each graph */
    int64_t sequence_count;

    struct graph *pending; /* has repeated enough, and is not instantiated yet */
    bool is_instantiating;

    struct repeat_record repeats[4096];
};

void graph_cache_init(struct context *context);

/* Launches the sequence as a graph, if it has one. Returns false if nothing was launched. */
bool graph_replay(struct context *context, struct stream *stream, const struct node *first,
                  unsigned count);

static inline bool graph_cache_has_pending(const struct context *context)
{
    return context->graphs->pending && !context->graphs->is_instantiating;
}

/* Builds the pending graph. Releases the lock while the driver instantiates it. */
void graph_cache_build_pending(struct context *context);

/* Returns when no other thread is doing that. May release the lock. */
void graph_cache_wait_for_build(struct context *context);

/* Call before the allocation goes back to the driver. */
void graph_cache_evict_users(struct context *context, const struct allocation *allocation);

/* Call straight after graph_cache_wait_for_build. */
void graph_cache_clear(struct context *context);

#endif
