/* Calls that use the device's default memory pool, whose release threshold the shim may have
 * raised.
 */
#ifndef SLIPSTREAM_DEFAULT_POOL_H
#define SLIPSTREAM_DEFAULT_POOL_H

#include "driver/api_call.h"

/* `pool` is NULL for the device's current pool. Returns false when in doubt. */
bool uses_default_pool(struct api_call *call, CUmemoryPool pool);

/* Serves a call that stores the address of `size` bytes from that pool in `*address`. */
CUresult allocate_from_default_pool(struct api_call *call, const CUdeviceptr *address, size_t size);

/* Records that the driver's next wait may return stream-ordered memory to the system. */
void note_unreleased_memory(struct api_call *call);

/* Forwards a call that must find every pool as the program has left it. If it `takes_control` and
 * succeeds, the threshold is never raised again. */
CUresult forward_pool_call(struct api_call *call, bool takes_control);

#endif
