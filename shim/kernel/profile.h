/* What the shim has measured of a kernel, and of the host code that follows its launches. */
#ifndef SLIPSTREAM_PROFILE_H
#define SLIPSTREAM_PROFILE_H

#include "base/tuning.h"

struct kernel_profile {
    unsigned in_flight_limit; /* how many waits may be deferred at once; 0 behind long work */
    int64_t wait_count;       /* the position for `observed_backoff` */
    struct backoff observed_backoff;
    int return_score;       /* positive if the host's next operation tends to come at once */
    unsigned awaited_count; /* how many times in a row a real wait came next */
};

/* Returns whether the kernel is so short that its launch is a fair part of its cost. */
static inline bool profile_is_short(const struct kernel_profile *profile)
{
    return profile->in_flight_limit >= MAX_IN_FLIGHT_WAITS / 2;
}

/* Returns whether another operation is likely to join the kernel's batch. */
static inline bool profile_favors_buffering(const struct kernel_profile *profile)
{
    return profile->return_score > 0 && profile->awaited_count < MAX_AWAITED_COUNT;
}

/* Scales `limit` down so that work which took `duration` under it fits MAX_RUN_AHEAD_TIME. */
unsigned scale_in_flight_limit(unsigned limit, nanos duration);

/* `duration` counts from the launch, since the kernel may have run while we were busy. */
void profile_note_real_wait(struct kernel_profile *profile, nanos duration);

/* Records a drain that came after `deferral_count` deferred waits. */
void profile_note_drain(struct kernel_profile *profile, unsigned deferral_count);

/* Counts a wait. Returns whether to keep it, because deferred ones were soon drained. */
bool profile_keeps_wait(struct kernel_profile *profile);

/* Records the host's next call after a launch. */
void profile_note_return(struct kernel_profile *profile, bool is_prompt, bool is_real_wait);

#endif
