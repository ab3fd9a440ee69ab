/* A CUDA context that the shim tracks: its identity, its lock, and the state that the lock
 * protects.
 *
 * A function that takes a context needs its lock, and needs it to be current if it calls the
 * driver, unless its comment says otherwise. A thread holds one context's lock at a time. */
#ifndef SLIPSTREAM_CONTEXT_H
#define SLIPSTREAM_CONTEXT_H

#include "base/process.h"
#include "base/thread.h"
#include "stats/counters.h"

#include <assert.h>
#include <pthread.h>

/* The state that each higher layer keeps for a context, as X(struct tag, member). */
#define CONTEXT_PARTS(X)                                                                           \
    X(kernel_table, kernels)                                                                       \
    X(stream_table, streams)                                                                       \
    X(event_table, events)                                                                         \
    X(queue_probe, queue_probe)                                                                    \
    X(graph_cache, graphs)                                                                         \
    X(batch, batch)                                                                                \
    X(deferred_work, deferred)                                                                     \
    X(overlap, overlap)                                                                            \
    X(branch_order, branches)                                                                      \
    X(trial_timer, timer)                                                                          \
    X(host_pause, pause)                                                                           \
    X(interleaving, interleaving)                                                                  \
    X(scheduler, scheduler)                                                                        \
    X(helper_kernels, helpers)                                                                     \
    X(bounce_buffer, bounce)                                                                       \
    X(pipeline, pipeline)                                                                          \
    X(redirection, redirection)                                                                    \
    X(pool, pool)                                                                                  \
    X(benefit_monitor, monitor)

/* A record is reused after its context has ended and is never freed, so a pointer stays valid. */
struct context { /* NOLINT(clang-analyzer-optin.performance.Padding): by cache line */
    /* Other threads read these without the lock. */
    _Atomic CUcontext handle; /* NULL in an unused record */
    _Atomic CUdevice device;
    atomic_bool shares_device;      /* with another context */
    atomic_uint pass_through_epoch; /* nonzero while suspended; see runtime/pass_through.h */
    alignas(CACHE_LINE_BYTES)
        atomic_bool has_pending_work; /* false only if none is buffered or deferred */
    atomic_bool has_deferred_waits;

    alignas(CACHE_LINE_BYTES) pthread_mutex_t mutex;
    const struct thread *lock_owner;
    uint64_t collision_count;      /* how often a thread has had to wait for the lock */
    unsigned in_driver_count;      /* threads between context_release and context_reacquire */
    atomic_uint reacquiring_count; /* those of them that only wait for the lock */
    const struct thread *last_user;
    nanos last_use_time, contended_until;

    bool is_primary;
    bool has_programmatic_launch; /* a kernel may start before the one that it follows has ended */
    bool has_unreleased_memory; /* of a stream-ordered free, which only the driver's wait returns */

    int64_t benefit_points;         /* since the context became active; see base/tuning.h */
    int64_t high_rate_launch_count; /* likewise */
    nanos last_launch_time;
    uint64_t gain_count; /* pool hits, deferred waits and redirected copies */
    char suspend_reason[MAX_REASON_SIZE];
    struct counters counters; /* they include earlier contexts in this record */

#define DECLARE_PART(tag, member) struct tag *member; /* NOLINT(bugprone-macro-parentheses) */
    CONTEXT_PARTS(DECLARE_PART)
};

enum context_state { CONTEXT_ACTIVE, CONTEXT_SUSPENDED, CONTEXT_DISABLED };

static inline enum context_state context_get_state(const struct context *context)
{
    if (!process_is_active())
        return CONTEXT_DISABLED;
    return context->pass_through_epoch ? CONTEXT_SUSPENDED : CONTEXT_ACTIVE;
}

/* Returns whether the shim may change how the program's calls run now. */
static inline bool context_may_optimize(const struct context *context)
{
    return context_get_state(context) == CONTEXT_ACTIVE && process.settings.mode == MODE_ON &&
           !process.capture_count;
}

/* Checked only without NDEBUG, since a release build must not abort the program. */
#define assert_locked(context) assert((context)->lock_owner == &this_thread)

void context_lock(struct context *context);
bool context_try_lock(struct context *context);
void context_unlock(struct context *context);

/* Release and retake the lock around a call that may block. Both accept NULL. */
void context_release(struct context *context);
void context_reacquire(struct context *context);

static inline bool context_has_threads_in_driver(const struct context *context)
{
    return context->in_driver_count > 0;
}

/* Can become true while the lock is held: the threads have returned, and wait for it. */
static inline bool context_threads_have_left_driver(const struct context *context)
{
    return context->reacquiring_count == context->in_driver_count;
}

/* Records that this thread submits or waits now. */
void context_note_use(struct context *context);

/* Returns whether another thread uses the context too. A deferred wait would then chain their
 * independent work. */
static inline bool context_is_contended(const struct context *context)
{
    return context_has_threads_in_driver(context) ||
           this_thread.call_start_time < context->contended_until;
}

/* Suspends the context, or makes the pass-through caches of a suspended one invalid. */
void context_renew_pass_through_epoch(struct context *context);

/* Sets a flag that other threads read, without writing its cache line needlessly. */
static inline void publish_flag(atomic_bool *flag, bool value)
{
    if (*flag != value)
        *flag = value;
}

/* Returns the calling thread's current context, or NULL. */
CUcontext get_current_handle(void);

/* Makes a context current around calls of our own, on a thread where it may not be. */
struct context_guard {
    CUcontext previous;
    bool has_pushed, has_set;
};
struct context_guard context_enter(const struct context *context);
void context_leave(struct context_guard guard);

#endif
