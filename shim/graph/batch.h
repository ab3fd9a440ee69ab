/* The buffered operations of one stream, in order. Those of a few other streams may be parked
 * meanwhile, but only while it has some. sync/deferred.h submits them. */
#ifndef SLIPSTREAM_BATCH_H
#define SLIPSTREAM_BATCH_H

#include "batch_balance.h"
#include "node.h"
#include "stream/stream_table.h"

struct node_list {
    struct stream *parked_stream; /* NULL unless the list is parked */
    unsigned count;
    size_t used_bytes, last_size;
    union node_buffer storage[4];
};

struct batch {
    unsigned current_index, parked_count;
    bool is_at_limit; /* while it is cut for its length */
    struct batch_balance balance;
    struct node_list lists[MAX_BATCHED_STREAMS];
};

static inline struct node_list *batch_get_list(const struct context *context)
{
    return &context->batch->lists[context->batch->current_index];
}

/* Returns NULL when nothing is buffered. */
static inline struct stream *batch_get_stream(const struct context *context)
{
    return context->streams->buffered_stream;
}

static inline unsigned batch_get_length(const struct context *context)
{
    return batch_get_list(context)->count;
}

/* Only while something is buffered. */
struct node *batch_get_last(const struct context *context);

bool batch_has_space(const struct context *context, const struct node *node);
void batch_add(struct context *context, struct stream *stream, const struct node *node);

/* Parks the buffered operations, and goes on with those that `stream` has parked, if any. Returns
 * false, and changes nothing, if too many streams have some. */
bool batch_switch_stream(struct context *context, struct stream *stream);

/* Goes on with the parked operations of any stream, once the current ones have been submitted.
 * Returns false if there are none. */
bool batch_unpark_any(struct context *context);

/* Gives the first `count` operations to the driver, as a graph if they have one. */
CUresult batch_submit(struct context *context, unsigned count);

#endif
