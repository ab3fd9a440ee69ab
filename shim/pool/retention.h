/* At its default release threshold, the device's default memory pool returns freed memory to the
 * system at each wait, and has to map it again for the next cuMemAllocAsync. While a program cycles
 * like that, the threshold is raised, so that the driver retains the memory. */
#ifndef SLIPSTREAM_RETENTION_H
#define SLIPSTREAM_RETENTION_H

#include "base/tuning.h"
#include "driver/context.h"

/* All zero is the initial state. */
struct retention {
    atomic_size_t threshold; /* that we have set, or 0; other threads read it without the lock */
    nanos last_free_time;
    unsigned score;
    bool has_freed; /* since the last allocation */
};

/* Call before each allocation from the default pool. `has_waited` says that no stream-ordered free
 * awaits the driver's wait. Returns false if retaining does not pay. */
bool retention_note_allocation(struct retention *retention, bool has_waited);

/* Call after each stream-ordered free. The driver then retains at most `max_bytes`. */
void retention_note_free(struct retention *retention, CUdevice device, size_t max_bytes);

/* Restores the threshold, and returns the retained memory to the system. Waits for no kernel. */
void retention_release(struct retention *retention, CUdevice device);

/* While more calls have blocked than unblocked it, no context of the process may retain memory. */
void retention_block(void);
void retention_unblock(void);
bool retention_is_blocked(void);

/* Returns NULL on failure. */
CUmemoryPool query_default_pool(CUdevice device);

#endif
