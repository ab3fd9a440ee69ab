/* Freed allocations, kept whole for the next request of the same kind and size, or size class. */
#ifndef SLIPSTREAM_POOL_H
#define SLIPSTREAM_POOL_H

#include "admission.h"
#include "driver/context.h"
#include "fault_probe.h"
#include "memory/allocation_map.h"
#include "pitch_table.h"
#include "retention.h"
#include "size_classes.h"
#include "texture_cache.h"

/* The driver takes and returns device memory in multiples of this. */
#define SLAB_BYTES MIB(2)

struct cached_allocation {
    struct allocation allocation;
    nanos free_time;
    uint64_t fill_wait_number; /* the deferred wait that covers its zero fill */
};

struct pool {
    atomic_size_t bytes; /* other threads read it without the lock */
    unsigned count;
    struct cached_allocation entries[MAX_POOL_ALLOCATIONS]; /* oldest first */
    struct admission admission;
    struct pitch_table pitches;
    struct size_classes classes;
    struct retention retention;
    struct fault_probe fault_probe;
    struct texture_cache textures;
};

/* Includes the most that the driver may be retaining for us. */
static inline size_t pool_get_bytes(const struct context *context)
{
    return context->pool->bytes + context->pool->retention.threshold;
}

static inline bool pool_is_retaining(const struct context *context)
{
    return context->pool->retention.threshold;
}

bool pool_is_enabled(const struct context *context);

/* Looks for an allocation with the size, kind and flags of `request`. Stores its start there and
 * returns true, and the memory reads as zero. Otherwise stores the padding that a new allocation
 * should get. May release the lock. */
bool pool_take(struct context *context, struct allocation *request);

/* Call for each free of a poolable allocation. Returns whether its size has been freed before. */
bool pool_note_free(struct context *context, const struct allocation *allocation);

bool pool_accepts(const struct context *context, const struct allocation *allocation);

/* Call behind the free's barrier. Returns false if the memory must go to the driver after all.
 * May release the lock. */
bool pool_put(struct context *context, const struct allocation *allocation);

/* Call before an allocation from the default memory pool, and after a stream-ordered free. */
void pool_note_async_allocation(struct context *context, size_t size);
void pool_note_async_free(struct context *context);

/* Returns what the driver retains to the system. So does each function below that is for all of the
 * pool, even if the GPU is busy. */
void pool_end_retention(struct context *context);

/* The driver's free waits for the whole context. These two may thus block behind any kernel. */
void pool_evict(struct context *context, uintptr_t start);
void pool_evict_all(struct context *context);

/* These evict only while the GPU is idle. The first returns whether it did. */
bool pool_evict_if_idle(struct context *context, uintptr_t start);
void pool_evict_all_if_idle(struct context *context);
void pool_evict_expired(struct context *context);

/* Frees the cached device memory, even beside a running kernel. */
void pool_release_memory(struct context *context);

/* Returns the least and the most device memory that this would make free. */
size_t pool_count_obtainable_bytes(const struct context *context);
size_t pool_count_occupied_bytes(const struct context *context);

void pool_reset(struct context *context);

#endif
