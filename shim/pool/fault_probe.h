/* The zero fill moves a managed block to the device. If the host then touches it, the pages migrate
 * twice more than those of a new block. Such a program shows in the process's page faults. */
#ifndef SLIPSTREAM_FAULT_PROBE_H
#define SLIPSTREAM_FAULT_PROBE_H

#include "base/tuning.h"

/* All zero is the initial state. */
struct fault_probe {
    uintptr_t start;  /* of the recycled block that is being watched, or 0 */
    long fault_count; /* when it was recycled */
    int64_t recycle_count, free_count;
    struct backoff backoff; /* by free_count */
};

/* Call these for each managed block that is recycled, or freed. */
void fault_probe_note_recycling(struct fault_probe *probe, uintptr_t start);
void fault_probe_note_free(struct fault_probe *probe, uintptr_t start);

static inline bool fault_probe_allows_caching(const struct fault_probe *probe)
{
    return !backoff_is_active(&probe->backoff, probe->free_count);
}

#endif
