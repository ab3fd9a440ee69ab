/* Who, apart from the process's own GPU work, can observe a range of addresses. */
#ifndef SLIPSTREAM_EXPOSURE_H
#define SLIPSTREAM_EXPOSURE_H

#include "allocation_map.h"

/* In ascending order of precedence. */
enum exposure_kind {
    EXPOSURE_NONE,
    EXPOSURE_UNKNOWN, /* the rules for a kernel without a summary apply */
    EXPOSURE_HOST,
    EXPOSURE_SHARED,
};

struct exposure {
    enum exposure_kind kind;
    const struct allocation *allocation; /* that is exposed, if the map has it */
};

/* The combined exposure of a launch's accesses. */
struct launch_exposure {
    enum exposure_kind kind;      /* of the most exposed access that is known */
    struct allocation allocation; /* that it touches; of size 0 if the map lacks it */
    bool has_unknown_access;
    bool writes_exposed_memory;
};

/* Is never 0, and changes whenever the exposure of some range may have. Needs no lock. */
uint64_t exposure_get_version(void);

/* Returns false if every range has EXPOSURE_NONE. Needs no lock. */
bool any_memory_is_exposed(void);

/* These two need the allocation map's lock, which also protects the result's allocation. `base` is
 * the part of the address that all of a launch's threads have in common. */

/* For accesses that stay within `start` to `end`, exclusive. */
struct exposure find_bounded_exposure(uintptr_t base, uintptr_t start, uintptr_t end);

/* For accesses at any index from `base`, which the kernel derives from its argument `pointer`. */
struct exposure find_unbounded_exposure(uintptr_t base, uintptr_t pointer);

#endif
