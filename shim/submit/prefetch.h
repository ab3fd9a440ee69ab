/* Moves managed memory to the GPU before a kernel sweeps it. Only the driver knows whether the host
 * has touched it, so each kernel's launches are timed with and without. */
#ifndef SLIPSTREAM_PREFETCH_H
#define SLIPSTREAM_PREFETCH_H

#include "driver/api_call.h"
#include "graph/node.h"
#include "stream/operation.h"

/* Submits a launch that accesses host-visible memory. `launch` holds its arguments. */
CUresult submit_with_prefetch(struct api_call *call, const struct node *launch,
                              struct operation *operation);

/* Serves a query of `count` attributes, which stores them through `values`, and hides our
 * prefetches. `address` is the call's argument at `address_index`. */
CUresult query_managed_range(struct api_call *call, size_t count,
                             const CUmem_range_attribute *attributes, void **values,
                             CUdeviceptr address, int address_index);

#endif
