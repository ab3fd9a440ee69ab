/* Pinned slots that hold the bytes of uploads until a helper kernel has read them. The kernel frees
 * each slot itself, so reuse needs no event, no wait and no driver call. */
#ifndef SLIPSTREAM_UPLOAD_RING_H
#define SLIPSTREAM_UPLOAD_RING_H

#include <cuda.h>
#include <stdatomic.h>

/* These and struct upload_slots match helper_kernels.ptx.in. */
#define UPLOAD_SLOT_COUNT 1024
#define UPLOAD_SLOT_BYTES 1024

struct upload_slots {
    unsigned char bytes[UPLOAD_SLOT_COUNT][UPLOAD_SLOT_BYTES];
    struct slot_header {
        CUdeviceptr to;
        _Atomic uint64_t size; /* 0 in a free slot */
    } headers[UPLOAD_SLOT_COUNT];
};

/* A group is the consecutive slots that one kernel reads, in any order. The last one can grow. */
struct upload_ring {
    struct upload_slots *slots;
    unsigned group_start, group_length; /* indices count modulo UPLOAD_SLOT_COUNT */
    CUdeviceptr low, high;              /* bound the group's destinations */
};

static inline unsigned count_upload_slots(size_t size)
{
    return (size + UPLOAD_SLOT_BYTES - 1) / UPLOAD_SLOT_BYTES;
}

void upload_ring_init(struct upload_ring *ring, struct upload_slots *slots);
bool upload_ring_has_space(const struct upload_ring *ring, size_t size);
void upload_ring_begin_group(struct upload_ring *ring);

/* These need a last group whose kernel has not been submitted. */
bool upload_ring_overlaps_group(const struct upload_ring *ring, CUdeviceptr to, size_t size);
void upload_ring_append(struct upload_ring *ring, CUdeviceptr to, const char *from, size_t size);

#endif
