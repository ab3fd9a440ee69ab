/* The state of the shim in this process. None of it needs a lock. */
#ifndef SLIPSTREAM_PROCESS_H
#define SLIPSTREAM_PROCESS_H

#include "macros.h"
#include "policy.h"

#include <stdatomic.h>

enum process_state {
    PROCESS_UNATTACHED, /* the process has not touched the driver */
    PROCESS_ACTIVE,
    PROCESS_DISABLING, /* calls are forwarded, but deferred work, a fault or cached memory remains
                        */
    PROCESS_DISABLED,  /* trampolines jump straight to the driver */
};

#define MAX_REASON_SIZE 768

struct process {
    _Atomic enum process_state state;
    atomic_uint capture_count; /* stream captures in progress, in any context */

    /* Constant once the state has left PROCESS_UNATTACHED. */
    const struct policy *policy;
    struct settings settings;
    bool redirects_copies; /* by the settings, or by an algorithm's */

    char disable_reason[MAX_REASON_SIZE]; /* for the report; empty if there is none */
};

extern struct process process;

enum libc_alert_bits {
    ALERT_FAULT = 1,
    ALERT_DRY_RUN = 2,
    ALERT_DEFERRED_CONTEXT = 4, /* added once for each context that has deferred waits */
};

/* While this is zero, the trampolines pass libc calls straight on. */
extern atomic_int libc_alert;

static inline int count_contexts_with_deferred_waits(void)
{
    return libc_alert / ALERT_DEFERRED_CONTEXT;
}

static inline bool process_is_active(void)
{
    return process.state == PROCESS_ACTIVE;
}

/* Ends all speed-ups, without draining. `reason`, unless NULL, is copied for the report. The
 * dispatcher appends the driver call; elsewhere `reason` names the call and its argument. */
void process_disable(const char *reason);

/* The same for a problem that the user should hear of on stderr. */
void process_disable_and_log(const char *reason);

/* Logs `reason` if the process is still active. */
void process_log_disabling(const char *reason);

/* Copies `reason` into a buffer of MAX_REASON_SIZE bytes, for the dispatcher to extend. */
void store_reason(char *buffer, const char *reason);

#endif
