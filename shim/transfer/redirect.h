/* copy_stream: moves copies and memsets off the default stream.
 *
 * A redirected copy keeps the default stream's order, before and after it, against all work that
 * accesses one of its allocations or can reach host memory. */
#ifndef SLIPSTREAM_REDIRECT_H
#define SLIPSTREAM_REDIRECT_H

#include "stream/operation.h"
#include "stream/stream_table.h"

/* The redirected copies that may still be running on one stream. */
struct redirected_copies {
    const struct stream *to, *from; /* `from` is NULL in a free slot */
    struct access_set accesses;
    CUevent event;
};

struct redirection {
    struct redirected_copies slots[64];
    unsigned slot_count;
};

bool redirect_applies_to(const struct context *context, const struct operation *operation);

/* Chooses the copy's stream and orders it behind earlier work. Returns NULL if the copy must stay.
 * Sets `joined` to one of the streams that it now follows, if any. */
struct stream *redirect_prepare(struct context *context, const struct operation *operation,
                                struct stream **joined);

/* Records a redirected copy that is still running. */
void redirect_note_copy(struct context *context, const struct operation *redirected,
                        struct stream *from);

/* Order an operation, or a wait on a default stream, behind the redirected copies that it needs. */
void redirect_order_operation(struct context *context, const struct operation *operation);
void redirect_order_wait(struct context *context, struct stream *stream);

/* Waits for all redirected copies. */
void redirect_drain(struct context *context);

void redirect_note_stream_removal(struct context *context, const struct stream *stream);

#endif
