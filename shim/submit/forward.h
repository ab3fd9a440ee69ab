/* Passes the program's call to the driver, and hides the memory that the shim holds. */
#ifndef SLIPSTREAM_FORWARD_H
#define SLIPSTREAM_FORWARD_H

#include "driver/api_call.h"

/* If the call fails for memory, frees what the shim holds, and repeats it. Releases the lock. */
CUresult forward_call(struct api_call *call);

/* The same for a call that allocates `device_bytes` of device memory. */
CUresult forward_allocation(struct api_call *call, size_t device_bytes);

/* The retry alone, for a call that has returned `result`. */
CUresult retry_for_memory(struct api_call *call, CUresult result, size_t device_bytes);

CUresult drain_and_forward(struct api_call *call);

/* For a call that takes `address` as its argument at `index`. If a pool caches that memory, or it
 * is padding, the driver answers as for freed memory. */
CUresult forward_with_address(struct api_call *call, uintptr_t address, int index);

/* Corrects the size that the driver has reported for the allocation at `address`. Accepts NULL. */
void hide_padding(uintptr_t address, size_t *range_size);

/* Serves cuMemGetInfo. */
CUresult query_free_memory(struct api_call *call, size_t *free_bytes);

#endif
