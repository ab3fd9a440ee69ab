/* Follows the algorithm library's calls, through <slip/observer.h>. */
#include "driver/context_table.h"
#include "memory/allocation_map.h"
#include "sync/host_pause.h"
#include "sync/scheduler.h"

#include <errno.h>
#include <slip/observer.h>

static void on_enter(const char *name)
{
    if (!this_thread.algorithm)
        this_thread.algorithm = algorithm_find(name);
    if (this_thread.algorithm)
        this_thread.algorithm->calls++;
}

static void on_leave(void)
{
    this_thread.algorithm = nullptr;
}

/* Runs `step` inside the shim, as a hook would be. */
static void run_inside(void (*step)(uintptr_t), uintptr_t argument)
{
    if (process.state == PROCESS_UNATTACHED || process.state == PROCESS_DISABLED ||
        this_thread.is_inside)
        return;

    int saved_errno = errno;

    this_thread.is_inside = true;
    step(argument);
    this_thread.is_inside = false;
    errno = saved_errno;
}

/* The library polls a slot for its result and needs no wait, so the pointer is no escape. */
static void mark_as_slots(uintptr_t start)
{
    if (allocation_find(start).kind != ALLOCATION_PINNED)
        return;

    struct allocation allocation = allocation_remove(start, false);

    allocation.kind = ALLOCATION_RESULT_SLOTS;
    if (allocation.size)
        allocation_restore(allocation);
}

static void on_result_slots(void *memory, size_t)
{
    run_inside(mark_as_slots, (uintptr_t)memory);
}

static void flush_context(struct context *context, void *)
{
    pause_end_with_wait(context);
    scheduler_flush(context);
}

static bool has_pending_work(const struct context *context, const void *)
{
    return context->has_pending_work;
}

static void flush_before_polling(uintptr_t)
{
    struct context *context = context_find_and_lock(get_current_handle());

    this_thread.call_start_time = get_time();
    if (context) {
        flush_context(context, nullptr);
        context_unlock(context);
    } else {
        visit_other_contexts(nullptr, has_pending_work, flush_context, nullptr);
    }
}

static void on_await_result(void)
{
    run_inside(flush_before_polling, 0);
}

[[gnu::constructor]] static void observe_library(void)
{
    static const struct slip_observer observer = {on_enter, on_leave, on_result_slots,
                                                  on_await_result};

    slip_observe(&observer);
}
