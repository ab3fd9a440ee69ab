/* A ring of pinned slots, and a copy through it in chunks, so that staging and transfer overlap. */
#ifndef SLIPSTREAM_STAGING_RING_H
#define SLIPSTREAM_STAGING_RING_H

#include "base/tuning.h"
#include "stream/transfer.h"

struct staging_ring {
    char *slots; /* they outlive the context */
    size_t slot_size;
    CUevent slot_events[PIPELINE_SLOT_COUNT];
};

/* Maps the slots, unless an earlier context has, and creates the events. */
bool staging_ring_create(struct staging_ring *ring, size_t slot_size);

/* May wait for every running kernel. */
bool staging_ring_pin(const struct staging_ring *ring);

/* Copies on the stream and waits for it. Needs no lock. */
bool staging_ring_copy(const struct staging_ring *ring, const struct transfer *transfer,
                       CUstream stream);

#endif
