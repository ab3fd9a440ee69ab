/* Memory that belongs to no context: stream-ordered, virtual and imported. */
#ifndef SLIPSTREAM_MAPPINGS_H
#define SLIPSTREAM_MAPPINGS_H

#include "driver/api_call.h"

/* Serves a call that creates a memory pool, or returns a default one. */
CUresult open_memory_pool(struct api_call *call, const CUmemoryPool *pool,
                          const CUmemLocation *location, CUmemAllocationType type);

/* `pool` is NULL for the device's current pool. */
CUresult allocate_in_stream_order(struct api_call *call, const CUdeviceptr *address, size_t size,
                                  CUmemoryPool pool);

CUresult import_allocation_handle(struct api_call *call);
CUresult map_virtual_memory(struct api_call *call, CUdeviceptr address, size_t size,
                            CUmemGenericAllocationHandle handle);
CUresult set_virtual_memory_access(struct api_call *call, CUdeviceptr address, size_t size,
                                   const CUmemAccessDesc *descriptors, size_t count);
CUresult unmap_virtual_memory(struct api_call *call, CUdeviceptr address, size_t size);

/* Serves a call that stores the address of another process's memory in `*address`. */
CUresult import_memory(struct api_call *call, const CUdeviceptr *address);
CUresult close_imported_memory(struct api_call *call, CUdeviceptr address);

#endif
