#include "lifecycle.h"

#include "base/environment.h"
#include "base/hazards.h"
#include "base/log.h"
#include "driver/context_table.h"
#include "report/report.h"
#include "stats/recorder.h"
#include "submit/drain.h"
#include "submit/streams.h"
#include "sync/fault.h"
#include "sync/progress_channel.h"
#include "transfer/numbered_streams.h"

#include <errno.h>

static pthread_key_t thread_exit_key;

void lifecycle_finish_disabling(struct context *held)
{
    if (process.state != PROCESS_DISABLING || fault_is_pending() ||
        any_context_holds_work_or_memory())
        return;
    quiesce_all_contexts(held);
    if (!fault_is_pending())
        process.state = PROCESS_DISABLED;
}

/* The child has neither our threads nor a usable context. */
static void on_fork_child(void)
{
    process.state = PROCESS_DISABLED;
    libc_alert = 0;
    progress_channel.is_started = false;
    is_recording = false;
    fault_reset();
}

static void on_thread_exit(void *)
{
    this_thread.has_exit_hook = false;
    if (process.state == PROCESS_DISABLED || this_thread.is_inside)
        return;
    this_thread.is_inside = true;
    if (count_contexts_with_deferred_waits())
        progress_drain();
    remove_per_thread_streams();
    this_thread.is_inside = false;
}

/* exit() may come from a signal handler, so the progress thread makes the CUDA calls. */
static void on_process_exit(int status, void *)
{
    int saved_errno = errno;

    process_disable(nullptr);
    if (!this_thread.is_inside) {
        this_thread.is_inside = true;
        if (!hazard_get_seccomp_reason()) /* otherwise drained, and sched_yield may be fatal */
            progress_drain();
        this_thread.is_inside = false;
    }
    fault_check_exit(status);
    errno = saved_errno;
}

void lifecycle_hook_thread_exit(void)
{
    if (this_thread.has_exit_hook)
        return;
    this_thread.has_exit_hook = true;
    if (pthread_setspecific(thread_exit_key, &this_thread) != 0)
        process_disable_and_log("out of memory");
}

bool lifecycle_hook_process_exit(void)
{
    static bool is_hooked;

    if (!is_hooked)
        is_hooked = on_exit(on_process_exit, nullptr) == 0;
    return is_hooked;
}

static bool initialize_process(const char *problem)
{
    process.policy = policy_load(program_invocation_short_name);
    if (!process.policy) {
        log_message("standing down: the policy has mistakes, so the program runs untouched");
        return false;
    }
    process.settings = policy_settings(process.policy);
    if (process.settings.mode == MODE_OFF)
        return false;
    if (!problem && (pthread_key_create(&thread_exit_key, on_thread_exit) != 0 ||
                     pthread_atfork(nullptr, nullptr, on_fork_child) != 0))
        problem = "out of memory";
    if (problem) {
        log_message("standing down: %s", problem);
        return false;
    }
    algorithms_read_policy();
    numbered_streams_read_policy();
    report_schedule();
    return true;
}

/* Under a seccomp filter, the policy files are read only if the environment requests a report. */
void lifecycle_start(const char *problem)
{
    const char *seccomp_reason = hazard_get_seccomp_reason();
    bool may_start = !seccomp_reason || is_variable_set("SLIPSTREAM_REPORT") ||
                     is_variable_set("SLIPSTREAM_TRACE");

    process.state = may_start && initialize_process(problem) ? PROCESS_ACTIVE : PROCESS_DISABLED;
    if (hazard_get_seccomp_reason())
        process_disable(hazard_get_seccomp_reason());
}
