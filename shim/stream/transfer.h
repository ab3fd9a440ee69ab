/* A copy between pageable memory and a device allocation, which we may stage ourselves. */
#ifndef SLIPSTREAM_TRANSFER_H
#define SLIPSTREAM_TRANSFER_H

#include <cuda.h>

enum transfer_direction { HOST_TO_DEVICE, DEVICE_TO_HOST };

struct transfer {
    enum transfer_direction direction;
    char *host;
    CUdeviceptr device;
    size_t size; /* without the gaps between rows; 0 for any other copy */
    size_t width, host_pitch, device_pitch; /* of the rows; all 0 for a linear copy */

    /* The context's last sequence number before the copy, and whether all that work had finished.
     */
    uint64_t sequence;
    bool is_context_idle;
};

/* Returns how far the byte at `offset` of the copy lies from the start of an endpoint. */
static inline size_t transfer_get_distance(const struct transfer *transfer, size_t pitch,
                                           size_t offset)
{
    return transfer->width ? offset / transfer->width * pitch + offset % transfer->width : offset;
}

#endif
