/* Keeps a batch for each stream while the program launches on several in turn. CUDA does not order
 * their work, and whatever would is never buffered, so it flushes all of them. */
#ifndef SLIPSTREAM_INTERLEAVING_H
#define SLIPSTREAM_INTERLEAVING_H

#include "graph/node.h"
#include "stream/stream_table.h"

/* All zero is the initial state. */
struct interleaving {
    unsigned run_length; /* operations in a row on one stream */
    unsigned poll_count;
    int64_t switch_count; /* the position for `poll_backoff` */
    struct backoff poll_backoff;
};

/* Call before `node` is buffered. Afterwards no other stream has buffered operations, or they are
 * parked. */
void interleaving_select_stream(struct context *context, struct stream *stream,
                                const struct node *node);

#endif
