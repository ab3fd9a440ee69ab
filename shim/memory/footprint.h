/* The bytes of private device memory that some work reads and writes. Work has a footprint only if
 * it is sure to end and nothing else reveals when it ran. A footprint may hold more than was added,
 * never less. Two operations whose footprints do not conflict can run in either order. */
#ifndef SLIPSTREAM_FOOTPRINT_H
#define SLIPSTREAM_FOOTPRINT_H

#include "allocation_map.h"
#include "base/tuning.h"

struct range_set {
    unsigned count;
    struct byte_range {
        uintptr_t start, end;
    } ranges[MAX_FOOTPRINT_RANGES];
};

/* Merges `range` with one that it touches, or with the nearest if the set is full. */
void range_set_add(struct range_set *set, struct byte_range range);

struct footprint {
    struct range_set reads, writes;
};

/* Stands for all __device__ and __constant__ variables. Work that reaches one by its address has no
 * footprint, since no allocation holds it. */
#define VARIABLES_RANGE ((struct byte_range){1, 2})

static inline void footprint_clear(struct footprint *footprint)
{
    footprint->reads.count = footprint->writes.count = 0;
}

void footprint_add(struct footprint *footprint, struct byte_range range, bool is_written);
void footprint_merge(struct footprint *footprint, const struct footprint *other);

/* Adds `range` if it lies in `allocation`, which may be NULL, and that is private to `context`. */
bool footprint_add_within(struct footprint *footprint, struct byte_range range, bool is_written,
                          const struct allocation *allocation, const struct context *context);

/* Returns whether a write of one overlaps an access of the other. */
bool footprints_conflict(const struct footprint *a, const struct footprint *b);

#endif
