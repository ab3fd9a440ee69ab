/* Allocations and frees, through the pool or the driver. */
#ifndef SLIPSTREAM_ALLOCATE_H
#define SLIPSTREAM_ALLOCATE_H

#include "driver/api_call.h"
#include "memory/allocation_map.h"
#include "pool/pitch_table.h"

/* `address` is where the program wants its CUdeviceptr or host pointer. */
CUresult allocate_memory(struct api_call *call, void *address, size_t size,
                         enum allocation_kind kind, unsigned flags);
CUresult allocate_pitched(struct api_call *call, CUdeviceptr *address, size_t *pitch,
                          struct pitched_request rows);
CUresult register_memory(struct api_call *call, uintptr_t start, size_t size);

/* Call before the program advises, prefetches, discards or attaches the memory at `address`. The
 * pool cannot undo that, so it will not cache the allocation. */
void note_managed_state(struct api_call *call, uintptr_t address);

/* `kind` is what the call frees. */
CUresult free_memory(struct api_call *call, uintptr_t start, enum allocation_kind kind);
CUresult free_memory_async(struct api_call *call, uintptr_t start);

/* Adds new memory to the allocation map, unless it is empty, and notes any escape. */
void record_allocation(struct allocation allocation);

#endif
