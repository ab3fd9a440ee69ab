/* The exposures and footprints of a kernel's latest distinct launches. Evaluating a summary takes
 * up to 2 us, and most loops repeat a few sets of pointers and sizes. */
#ifndef SLIPSTREAM_EXPOSURE_CACHE_H
#define SLIPSTREAM_EXPOSURE_CACHE_H

#include "analysis/summary.h"
#include "memory/exposure.h"
#include "memory/footprint.h"

struct cached_exposure {
    uint64_t version; /* of exposure_get_version, or 0 if `exposure` is yet to be found */
    struct launch_exposure exposure;
    struct cached_footprint {
        uint64_t version; /* likewise */
        bool is_bounded;
        struct footprint value;
    } footprint;
};

/* Returns NULL without memory. `summary` must outlive the cache, which is released with free(). */
struct exposure_cache *exposure_cache_create(const struct kernel_summary *summary);

/* Returns the entry for a launch with the same ranges, or else replaces the oldest. */
struct cached_exposure *exposure_cache_get_entry(struct exposure_cache *cache,
                                                 const struct launch_values *launch);

#endif
