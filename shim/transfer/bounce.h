/* Small downloads through pinned slots of our own. The driver's path to pageable memory serializes
 * threads. */
#ifndef SLIPSTREAM_BOUNCE_H
#define SLIPSTREAM_BOUNCE_H

#include "base/lazy_resource.h"
#include "driver/context.h"
#include "stream/transfer.h"

#define BOUNCE_SLOT_BYTES 256

struct bounce_buffer {
    struct lazy_resource resource;
    char (*slots)[BOUNCE_SLOT_BYTES];
    uint64_t busy_slots; /* a bit for each */
};

/* Returns whether a free slot suits `transfer`. Allocates the slots once enough copies have asked.
 */
bool bounce_prepare(struct context *context, const struct transfer *transfer);

/* Copies on the stream and waits for it, straight after bounce_prepare. Releases the lock. */
CUresult bounce_download(struct context *context, const struct transfer *transfer, CUstream stream);

#endif
