#include "context.h"

#include "api.h"
#include "base/tuning.h"

bool context_try_lock(struct context *context)
{
    if (pthread_mutex_trylock(&context->mutex) != 0)
        return false;
    context->lock_owner = &this_thread;
    return true;
}

static bool spin_for_lock(struct context *context)
{
    for (nanos deadline = get_time() + LOCK_SPIN_TIME; get_time() < deadline;) {
        for (int i = 0; i < 4; i++)
            __builtin_ia32_pause();
        if (context_try_lock(context))
            return true;
    }
    return false;
}

void context_lock(struct context *context)
{
    if (context_try_lock(context))
        return;
    if (!spin_for_lock(context))
        pthread_mutex_lock(&context->mutex);
    context->lock_owner = &this_thread;
    context->collision_count++;
}

void context_unlock(struct context *context)
{
    assert_locked(context);
    context->lock_owner = nullptr;
    pthread_mutex_unlock(&context->mutex);
}

void context_release(struct context *context)
{
    this_thread.is_call_slow = true;
    if (!context)
        return;
    context->in_driver_count++;
    context_unlock(context);
}

void context_reacquire(struct context *context)
{
    if (!context)
        return;
    if (!context_try_lock(context)) {
        context->reacquiring_count++;
        context_lock(context);
        context->reacquiring_count--;
    }
    context->in_driver_count--;
}

void context_note_use(struct context *context)
{
    assert_locked(context);
    if (context->last_user && context->last_user != &this_thread)
        context->contended_until = context->last_use_time + CONTENTION_MEMORY_TIME;
    context->last_user = &this_thread;
    context->last_use_time = this_thread.call_start_time;
}

void context_renew_pass_through_epoch(struct context *context)
{
    static atomic_uint last_epoch;

    assert_locked(context);
    do
        context->pass_through_epoch = ++last_epoch;
    while (!context->pass_through_epoch);
}

CUcontext get_current_handle(void)
{
    CUcontext handle = nullptr;

    driver.cuCtxGetCurrent(&handle);
    return handle;
}

/* Buffered work would be lost without its context, so a failed push has a fallback. */
struct context_guard context_enter(const struct context *context)
{
    struct context_guard guard = {.previous = get_current_handle()};
    CUcontext handle = context->handle;

    if (handle && guard.previous != handle) {
        guard.has_pushed = driver.cuCtxPushCurrent(handle) == CUDA_SUCCESS;
        guard.has_set = !guard.has_pushed && driver.cuCtxSetCurrent(handle) == CUDA_SUCCESS;
    }
    return guard;
}

void context_leave(struct context_guard guard)
{
    CUcontext popped;

    if (guard.has_pushed)
        driver.cuCtxPopCurrent(&popped);
    if (guard.has_set)
        driver.cuCtxSetCurrent(guard.previous);
}
