/* Waiting by spinning on host memory that the GPU writes, which answers sooner than the driver.
 * The lock is released during the spin. The context is contended meanwhile, so no other thread uses
 * the buffer. */
#ifndef SLIPSTREAM_COMPLETION_BUFFER_H
#define SLIPSTREAM_COMPLETION_BUFFER_H

#include "stream/stream_table.h"

/* Call before a helper kernel is buffered that posts `size` bytes. */
void completion_buffer_clear(struct context *context, size_t size);

/* Flushes, and waits for that helper kernel. Returns false if the stream has failed. */
bool completion_buffer_collect(struct context *context, struct stream *stream, void *to,
                               size_t size);

/* A real wait, after a flush, for the only stream that has unsynchronized work. Returns false if
 * the buffer cannot serve, or the work takes too long: the driver must then be asked. */
bool completion_buffer_wait(struct context *context, struct stream *stream);

#endif
