/* The program's allocations in all contexts, by address. The map has its own lock, which these
 * functions take, so a lookup returns a copy of the record. */
#ifndef SLIPSTREAM_ALLOCATION_MAP_H
#define SLIPSTREAM_ALLOCATION_MAP_H

#include "access_set.h"

#include <stddef.h>

enum allocation_kind {
    ALLOCATION_DEVICE,
    ALLOCATION_PITCHED,      /* device memory that the driver has aligned for textures */
    ALLOCATION_MAPPED,       /* stream-ordered, virtual or imported device memory */
    ALLOCATION_RESULT_SLOTS, /* the algorithm library's: pinned, but never read behind a wait */
    ALLOCATION_PINNED,
    ALLOCATION_REGISTERED,
    ALLOCATION_MANAGED,
    ALLOCATION_HOST_MAPPED, /* stream-ordered or virtual memory that the host can access */
};

/* The flag of managed memory that is not attached globally, or has been advised or prefetched. */
enum { MANAGED_HAS_STATE = 1 };

/* A `size` of 0 stands for no allocation. */
struct allocation {
    uintptr_t start;
    size_t size;
    size_t padding;          /* what the driver has allocated beyond `size`; 0 while cached */
    struct context *context; /* NULL for a mapping, which outlives any context */
    enum allocation_kind kind;
    unsigned flags; /* of pinned or managed memory; the device's ordinal for virtual memory */
    unsigned serial;
    bool is_cached;          /* freed by the program, and kept by the pool */
    bool is_in_default_pool; /* stream-ordered, from a device's default memory pool */
    bool is_recycled;        /* the pool has cached it before */
    bool is_shared;          /* another process or device may access it, with no call that we see */
    bool has_peer_copy;      /* another context's copy may be using it */
};

static inline bool allocation_is_host_visible(const struct allocation *allocation)
{
    return allocation->kind >= ALLOCATION_PINNED;
}

/* Returns whether it comes from cuMemAlloc or cuMemAllocPitch. */
static inline bool allocation_is_device_block(const struct allocation *allocation)
{
    return allocation->kind == ALLOCATION_DEVICE || allocation->kind == ALLOCATION_PITCHED;
}

/* Returns whether it is managed memory whose placement the program leaves to the driver. */
static inline bool allocation_is_plain_managed(const struct allocation *allocation)
{
    return allocation->kind == ALLOCATION_MANAGED && !(allocation->flags & MANAGED_HAS_STATE);
}

static inline bool allocation_is_poolable(const struct allocation *allocation)
{
    return (allocation_is_device_block(allocation) || allocation->kind == ALLOCATION_PINNED ||
            allocation_is_plain_managed(allocation)) &&
           !allocation->is_shared && !allocation->has_peer_copy;
}

static inline bool allocation_is_mapping(const struct allocation *allocation)
{
    return allocation->kind == ALLOCATION_MAPPED || allocation->kind == ALLOCATION_HOST_MAPPED;
}

static inline bool allocation_contains(const struct allocation *allocation, uintptr_t address,
                                       size_t size)
{
    return size <= allocation->size && address - allocation->start <= allocation->size - size;
}

/* Returns the same allocation with the size that the driver knows. */
static inline struct allocation allocation_include_padding(struct allocation allocation)
{
    allocation.size += allocation.padding;
    allocation.padding = 0;
    return allocation;
}

/* Returns its kind in the report's words. */
const char *get_allocation_description(const struct allocation *allocation);

/* Assigns the serial number, and replaces the mappings in its range, which must have ended.
 * Disables the shim and returns false if it cannot add the record. */
bool allocation_add(struct allocation allocation);

/* A record leaves the map before the driver frees its memory, since the address may be reused at
 * once. Removes and returns the allocation that starts at `start`, if its flag equals `is_cached`.
 * allocation_restore undoes that, and keeps the serial number. */
struct allocation allocation_remove(uintptr_t start, bool is_cached);
bool allocation_restore(struct allocation allocation);

/* Removes a context's records. With `is_last`, also resets the bounds of host-visible memory. */
void allocations_remove_context(const struct context *context, bool is_last);

void allocations_remove_mappings(uintptr_t start, size_t size);

/* A cached allocation takes its padding into its size. allocation_recycle makes it live again, with
 * whatever exceeds `size` as padding. */
void allocation_set_cached(uintptr_t start);
void allocation_recycle(uintptr_t start, size_t size);

void allocation_note_peer_copy(uintptr_t address);
void allocation_note_managed_state(uintptr_t address);

/* Returns how many bytes the allocation holds from `address` on, or 0 if there is none. */
size_t allocation_set_shared(uintptr_t address);

struct allocation allocation_find(uintptr_t address);

/* Returns whether the range starts in an allocation or its padding, and ends beyond the size of
 * that allocation. The driver would refuse it if there were no padding. */
bool range_reaches_padding(uintptr_t start, size_t size);

/* Adds the device allocations that any 8 bytes of `bytes` point into. */
void allocations_collect_accesses(const void *bytes, size_t size, struct access_set *accesses);

/* These take no lock. The first counts only host-visible allocations that are not freed. */
unsigned count_live_host_allocations(void);
bool has_had_host_allocations(void);
unsigned count_shared_device_allocations(void);
size_t count_live_padding_bytes(void);
size_t count_live_default_pool_bytes(void);

/* Grows whenever an allocation is added, removed or shared. Takes no lock. */
uint64_t allocation_map_get_generation(void);

/* For a scan, which makes many lookups. The functions after these need the map's lock. */
void allocation_map_lock(void);
void allocation_map_unlock(void);

const struct allocation *find_device_allocation(uintptr_t address);

/* Return any one allocation of that sort that overlaps the range. */
const struct allocation *find_host_allocation_in(uintptr_t start, size_t size);
const struct allocation *find_shared_device_allocation_in(uintptr_t start, size_t size);

/* The bounds include freed allocations. */
void get_host_allocation_bounds(uintptr_t *low, uintptr_t *high);

#endif
