/* Small copies between host and device, made by helper kernels inside a batch. */
#ifndef SLIPSTREAM_INLINE_COPY_H
#define SLIPSTREAM_INLINE_COPY_H

#include "stream/stream_table.h"

/* Both take at least 1 byte with valid endpoints, or return false to leave the copy to the driver.
 */

/* Returns with the bytes. May release the lock. */
bool inline_download(struct context *context, struct stream *stream, void *to, CUdeviceptr from,
                     size_t size);

/* Reads the source at once, and leaves the store as unsynchronized work on the stream. */
bool inline_upload(struct context *context, struct stream *stream, CUdeviceptr to, const void *from,
                   size_t size);

#endif
