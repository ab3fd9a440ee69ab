/* Suspends a context where the shim costs more than it gains, and resumes it when the program
 * enters a phase that may gain. */
#ifndef SLIPSTREAM_BENEFIT_H
#define SLIPSTREAM_BENEFIT_H

#include "call_rate.h"
#include "driver/context.h"

struct benefit_monitor {
    /* The start of the window in which lock collisions are counted. */
    uint64_t collision_count, gain_count;
    nanos collision_time;

    struct call_rate last_rate;

    /* The most promising conditions under which a trial has gained nothing. */
    struct call_rate futile_rate;
    bool had_other_threads;

    bool is_quiesced; /* since it was suspended */
    int64_t suspended_call_count;
    struct backoff resume_backoff;
};

/* Call after each driver call that was not passed through. May release the lock. */
void benefit_review(struct context *context, bool is_wait);

#endif
