/* Requests to the progress thread, which runtime/progress_thread.c runs. None needs a lock. */
#ifndef SLIPSTREAM_PROGRESS_CHANNEL_H
#define SLIPSTREAM_PROGRESS_CHANNEL_H

#include <stdatomic.h>

/* How long that thread sleeps between rounds. */
enum progress_sleep { SLEEP_UNTIL_WOKEN, SLEEP_FOR_POOL_TICK, SLEEP_FOR_TICK };

struct progress_channel {
    atomic_bool is_started;
    _Atomic enum progress_sleep sleep;
    atomic_uint wake_count; /* a futex */
    atomic_uint requested_drain, completed_drain;
    atomic_uint heartbeat;
};

extern struct progress_channel progress_channel;

/* Makes it sleep no longer than that. Call with the lock of the context that needs a round. */
void progress_limit_sleep(enum progress_sleep sleep);

/* Returns when the waits that all contexts have deferred so far are retired. It makes no CUDA call
 * and allocates nothing, so it suits signal handlers, host functions and allocators. */
void progress_drain(void);

#endif
