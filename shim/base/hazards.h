/* Process-wide conditions that restrict the speed-ups. They last until the process ends.
 * These functions need no lock, and are async-signal-safe. */
#ifndef SLIPSTREAM_HAZARDS_H
#define SLIPSTREAM_HAZARDS_H

#include "sync_reason.h"

enum hazard {
    /* A signal or polled input may end the program's loop. The number of deferred waits in flight
     * then bounds how late the program reacts. */
    HAZARD_STOP_SOURCE = 1,

    /* The GPU caches a tensor map that lies in device memory. The driver's own copies refresh that
     * cache, and our helper kernels and graphs do not. */
    HAZARD_TENSOR_MAPS = 2,

    /* A kernel may use another context's memory. */
    HAZARD_PEER_ACCESS = 4,
};

void hazard_set(enum hazard hazard);
bool hazard_is_set(enum hazard hazard);

/* Keeps every later wait, for `reason`. Replay and the pool continue. The caller drains the waits
 * that are already deferred. */
void hazard_keep_waits(enum sync_reason reason);

/* Returns the first reason given to hazard_keep_waits, or REASON_NONE. */
enum sync_reason hazard_get_reason(void);

/* Records the report's text for a call that installs a seccomp filter. Returns whether it is the
 * first such call. */
bool hazard_set_seccomp_reason(const char *reason);

/* Returns that text, or NULL if there is no filter. */
const char *hazard_get_seccomp_reason(void);

#endif
