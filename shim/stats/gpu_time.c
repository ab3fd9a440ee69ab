#include "gpu_time.h"

#include "base/tuning.h"

/* Returns how long such a call may take with nothing to wait for, or -1 if it does not wait. A long
 * launch may be loading its kernel, and a long free may be unmapping. */
static nanos get_latency(const struct span *span)
{
    if (span->kind == SPAN_COPY)
        return MAX_COPY_LATENCY;
    if (span->kind == SPAN_WAIT || span->kind == SPAN_WAIT_CALL || span->kind == SPAN_DRAIN)
        return MAX_WAIT_LATENCY;
    return -1;
}

void gpu_time_add(struct gpu_time *gpu, const struct span *span, nanos duration, nanos end_time)
{
    nanos latency = get_latency(span);

    if (latency >= 0 && duration > latency && gpu->last_submission_time) {
        nanos start_time = end_time - duration, busy_end = end_time - latency;

        if (span->kind != SPAN_COPY && gpu->last_submission_time < start_time)
            start_time = gpu->last_submission_time;
        if (start_time < gpu->counted_until)
            start_time = gpu->counted_until;
        gpu->blocked_time += duration - latency;
        if (busy_end > start_time) {
            gpu->busy_time += busy_end - start_time;
            gpu->counted_until = busy_end;
        }
    }
    if (span->kind == SPAN_LAUNCH || span->kind == SPAN_COPY)
        gpu->last_submission_time = end_time;
}
