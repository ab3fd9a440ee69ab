/* Decides which reads of a loop can poll global memory. */
#ifndef SLIPSTREAM_ANALYSIS_POLLING_H
#define SLIPSTREAM_ANALYSIS_POLLING_H

#include "kernel.h"

struct loop_profile {
    const struct loop *loop;
    size_t exit_count;
    bool has_fence;
    bool is_counted;      /* an induction variable ends it, whatever it reads */
    bool is_only_counted; /* and that is its only exit */
};

struct loop_profile profile_loop(struct kernel *kernel, const struct loop *loop);

/* Returns whether a read of global memory with these `modifiers` can return what another agent has
 * written since an earlier iteration read the same address. `address` can be NULL. */
bool may_poll(struct kernel *kernel, const struct loop_profile *profile, uint32_t modifiers,
              struct form *address);

#endif
