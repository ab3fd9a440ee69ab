/* Passes spans to the cost totals and the trace buffer, under the recorder's own lock. */
#ifndef SLIPSTREAM_RECORDER_H
#define SLIPSTREAM_RECORDER_H

#include "algorithms.h"
#include "span.h"

/* Set while a report or a trace is requested. */
extern bool is_recording;

void recorder_add(const struct span *span);

static inline void span_end(const struct span *span)
{
    if (is_recording)
        recorder_add(span);
}

/* Returns whether a span with this reason has a use for its subject. */
static inline bool recorder_needs_subject(enum sync_reason reason)
{
    return is_recording && (reason || process.settings.trace);
}

struct subject *recorder_get_kernel_subject(const char *symbol, enum policy_sync sync);
struct subject *recorder_get_algorithm_subject(const struct algorithm *algorithm);

/* Keeps the totals and the subjects from changing. Returns false, without the lock, once closed. */
bool recorder_lock(void);
void recorder_unlock(void);

/* Ignores later spans. Waits for a thread that is recording one, until `deadline`. */
void recorder_close(nanos deadline);

#endif
