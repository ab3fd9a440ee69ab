/* Kernels of our own that stand in for small copies and for memsets. The driver's copy engine would
 * cut the batch, and answers about twice as late. */
#ifndef SLIPSTREAM_HELPER_KERNELS_H
#define SLIPSTREAM_HELPER_KERNELS_H

#include "base/lazy_resource.h"
#include "graph/node.h"
#include "read_ahead.h"
#include "stream/stream_table.h"
#include "upload_ring.h"

/* helper_kernels.ptx.in has the same limit. */
#define MAX_INLINE_COPY_BYTES 256

enum helper { HELPER_POST, HELPER_STORE, HELPER_FILL, HELPER_SCATTER, HELPER_COUNT };

struct gather_state {
    struct upload_ring ring;
    unsigned merge_count;        /* uploads that have joined the ring's last group */
    unsigned run_length;         /* inline uploads in a row */
    int64_t group_request_count; /* the position for `kept_wait_backoff` */
    struct backoff kept_wait_backoff;
};

struct helper_kernels {
    struct lazy_resource resource;
    CUfunction functions[HELPER_COUNT];
    _Atomic uint16_t *completion_buffer; /* in host memory: a word for each posted byte */
    struct gather_state gather;
    struct read_ahead read_ahead;
};

/* Returns whether they and the completion buffer can serve on this stream now. Loads them once the
 * savings that callers have named would have paid for it. */
bool helpers_prepare(struct context *context, const struct stream *stream, nanos saving);

/* Returns NULL if they cannot serve. */
const struct kernel *helper_get(struct context *context, enum helper helper,
                                const struct stream *stream);

void helper_make_node(union node_buffer *buffer, const struct kernel *helper,
                      const struct launch_config *config, void **parameters);

#endif
