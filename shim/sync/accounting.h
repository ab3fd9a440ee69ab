/* Records operations as they are submitted, and as real waits finish them. */
#ifndef SLIPSTREAM_ACCOUNTING_H
#define SLIPSTREAM_ACCOUNTING_H

#include "stream/operation.h"
#include "stream/stream_table.h"

/* Call after the driver's call, so that a wait on another thread never covers work that it did not
 * see. */
void account_operation(struct context *context, const struct operation *operation);

/* What a real wait covers. Here and below, a NULL `stream` stands for the whole context. */
struct snapshot {
    uint64_t sequence;
    uint64_t wait_number;
};

struct snapshot take_snapshot(const struct context *context, const struct stream *stream);
void account_completion(struct context *context, struct stream *stream, struct snapshot snapshot);

/* Waits for real, and releases the lock meanwhile. */
CUresult synchronize_in_driver(struct context *context, const struct stream *stream);

#endif
