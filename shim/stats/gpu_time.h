/* How long the GPU was busy, as far as the host's calls show: a call that blocks for longer than
 * its own latency has waited for work that has run since the last submission. */
#ifndef SLIPSTREAM_GPU_TIME_H
#define SLIPSTREAM_GPU_TIME_H

#include "span.h"

struct gpu_time {
    nanos busy_time;    /* a lower bound */
    nanos blocked_time; /* in which calls only waited for the GPU, summed over threads */
    nanos last_submission_time, counted_until;
};

/* Takes a span of the program's, of which `duration` is not part of an earlier one. */
void gpu_time_add(struct gpu_time *gpu, const struct span *span, nanos duration, nanos end_time);

#endif
