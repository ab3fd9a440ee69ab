#include "upload_ring.h"

#include <string.h>

static unsigned get_slot_index(const struct upload_ring *ring, unsigned index_in_group)
{
    return (ring->group_start + index_in_group) % UPLOAD_SLOT_COUNT;
}

static struct slot_header *get_header(const struct upload_ring *ring, unsigned index_in_group)
{
    return &ring->slots->headers[get_slot_index(ring, index_in_group)];
}

void upload_ring_init(struct upload_ring *ring, struct upload_slots *slots)
{
    *ring = (struct upload_ring){.slots = slots};
    memset(slots->headers, 0, sizeof slots->headers);
}

bool upload_ring_has_space(const struct upload_ring *ring, size_t size)
{
    for (unsigned i = 0; i < count_upload_slots(size); i++)
        if (get_header(ring, ring->group_length + i)->size)
            return false;
    return true;
}

void upload_ring_begin_group(struct upload_ring *ring)
{
    *ring = (struct upload_ring){.slots = ring->slots,
                                 .group_start = get_slot_index(ring, ring->group_length),
                                 .low = UINT64_MAX};
}

bool upload_ring_overlaps_group(const struct upload_ring *ring, CUdeviceptr to, size_t size)
{
    if (to >= ring->high || to + size <= ring->low)
        return false;
    for (unsigned i = 0; i < ring->group_length; i++) {
        const struct slot_header *header = get_header(ring, i);

        if (to < header->to + header->size && header->to < to + size)
            return true;
    }
    return false;
}

void upload_ring_append(struct upload_ring *ring, CUdeviceptr to, const char *from, size_t size)
{
    if (to < ring->low)
        ring->low = to;
    if (to + size > ring->high)
        ring->high = to + size;
    for (size_t offset = 0; offset < size; offset += UPLOAD_SLOT_BYTES) {
        size_t slot_size = size - offset < UPLOAD_SLOT_BYTES ? size - offset : UPLOAD_SLOT_BYTES;
        unsigned index = get_slot_index(ring, ring->group_length++);
        struct slot_header *header = &ring->slots->headers[index];

        /* GCC would expand a memcpy of bounded size to a slow string instruction. */
        memmove(ring->slots->bytes[index], from + offset, slot_size);
        header->to = to + offset;
        atomic_store_explicit(&header->size, slot_size, memory_order_release);
    }
}
