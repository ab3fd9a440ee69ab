/* Where the source or destination of a copy lies. */
#ifndef SLIPSTREAM_ENDPOINT_H
#define SLIPSTREAM_ENDPOINT_H

#include "allocation_map.h"

#include <cuda.h>

/* An address, typed as the driver's calls type it. A memset has no source: its type is 0. */
struct typed_address {
    CUmemorytype type;
    CUdeviceptr address;
};

enum memory_side { SIDE_NONE, SIDE_DEVICE, SIDE_HOST, SIDE_MANAGED };

struct endpoint {
    enum memory_side side;
    CUdeviceptr address;          /* 0 for an array */
    struct allocation allocation; /* that contains it, unless a mapping; it may be a cached one */
    bool is_shared;
};

/* Goes by the address, because the type in a call's name does not bind a program. */
struct endpoint endpoint_locate(struct typed_address typed);

/* Asks the driver about memory that is not in the map. Returns SIDE_MANAGED when in doubt. */
enum memory_side query_memory_side(CUdeviceptr address);

/* Returns true unless the endpoint is known to be no other context's device memory. */
bool endpoint_may_be_foreign(const struct endpoint *endpoint, const struct context *context);

static inline bool endpoint_is_in_device_allocation(const struct endpoint *endpoint, size_t size)
{
    return endpoint->side == SIDE_DEVICE && endpoint->allocation.size &&
           allocation_contains(&endpoint->allocation, endpoint->address, size);
}

#endif
