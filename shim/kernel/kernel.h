/* One kernel in one context: its argument layout, its traits and its validated configurations. */
#ifndef SLIPSTREAM_KERNEL_H
#define SLIPSTREAM_KERNEL_H

#include "analysis/summary.h"
#include "base/trial.h"
#include "image/image.h"
#include "memory/reach.h"
#include "profile.h"

#include <cuda.h>

#define MAX_PARAMETERS 256
#define MAX_ARGUMENT_BYTES 4096

struct launch_config {
    unsigned grid[3], block[3], shared_bytes;
};

static inline struct launch_values make_launch_values(const struct launch_config *config,
                                                      const void *arguments)
{
    const unsigned *grid = config->grid, *block = config->block;

    return (struct launch_values){
        arguments, {grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]}};
}

/* See submit/prefetch.h. */
struct prefetch_state {
    uint64_t last_work; /* the sequence number of its last launch that followed a wait */
    int64_t launch_count;
    struct trial trial;
    bool has_verdict;
    struct backoff retrial_backoff;
};

struct kernel {
    CUfunction handle;   /* as the program passes it, which may be a CUkernel */
    CUfunction function; /* in its context */
    CUmodule module;
    const char *symbol; /* the driver's string */
    bool has_layout;
    bool may_print;        /* any kernel of its module may, until its summary tells */
    bool may_use_clusters; /* by its own attribute, which makes some grids invalid */
    bool may_be_buffered;  /* as far as the driver and the policy can tell */
    enum policy_sync sync;

    /* What its code may do: TRAITS_UNKNOWN until `is_checked`. */
    unsigned traits;
    bool is_checked;
    struct image_target target;

    /* NULL until `is_analyzed`, and afterwards if the kernel is unknown. */
    struct kernel_summary *summary;
    struct exposure_cache *exposure_cache;
    bool is_analyzed;
    bool needs_footprint; /* it could run beside others */

    struct kernel_profile profile;
    struct prefetch_state prefetch;
    struct subject *subject; /* NULL until the report needs it */

    uint64_t validated_keys[8]; /* of the latest launches that the driver has accepted */
    unsigned validated_count;

    /* The bits that would show growth: of the grid's size, and of each 32-bit argument word. */
    uint64_t grid_growth_mask;
    uint32_t *growth_masks;

    unsigned argument_bytes, parameter_count;
    struct parameter parameters[];
};

/* Queries the driver about a kernel that it has accepted. Returns NULL without memory. */
struct kernel *kernel_create(CUfunction handle);

/* Takes a `struct kernel`, or NULL. */
void kernel_destroy(void *record);

/* Takes ownership of `summary`, which is NULL if the kernel is unknown. */
void kernel_set_summary(struct kernel *kernel, struct kernel_summary *summary);

static inline bool kernel_may_spin(const struct kernel *kernel)
{
    return !kernel->summary || kernel->summary->flags & SUMMARY_MAY_SPIN;
}

/* Returns whether a graph can stand in for its launches. A replay repeats %gridid, and does not
 * refresh the cache of tensor maps. */
static inline bool kernel_may_be_replayed(const struct kernel *kernel)
{
    return kernel->may_be_buffered && !kernel->may_print &&
           !(kernel->traits & (TRAIT_READS_GRID_ID | TRAIT_USES_TENSOR_MAP));
}

/* Copies a launch's arguments, in either form, to `packed`. Returns false if they are unknown. */
bool kernel_pack_arguments(const struct kernel *kernel, void **parameters, void **extra,
                           void *packed);

/* Returns whether the driver is sure to accept a launch with this key (graph/node.h). */
bool kernel_is_validated(const struct kernel *kernel, uint64_t key);
void kernel_note_validated(struct kernel *kernel, uint64_t key);

/* Records the launch's grid and arguments, and returns whether one is much larger than any before.
 * Those set how long a kernel runs, so it has to be timed anew. `packed` may be NULL. */
bool kernel_note_growth(struct kernel *kernel, const struct launch_config *config,
                        const void *packed);

#endif
