#include "seccomp.h"

#include "base/hazards.h"
#include "runtime/lifecycle.h"
#include "submit/drain.h"
#include "sync/progress_channel.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>

#define REASON(call) "the program restricts its system calls with " call

static void disable_before_filter(const char *reason)
{
    if (!hazard_set_seccomp_reason(reason) || process.state == PROCESS_UNATTACHED ||
        process.state == PROCESS_DISABLED)
        return;
    this_thread.is_inside = true;
    /* The filter may apply to all threads, so the progress thread must have finished starting. */
    progress_drain();
    disable_and_drain(nullptr, reason);
    lifecycle_finish_disabling(nullptr);
    this_thread.is_inside = false;
}

void seccomp_note_prctl(int option, uintptr_t mode, const void *filter)
{
    if (option != PR_SET_SECCOMP)
        return;
    if (mode == SECCOMP_MODE_STRICT)
        disable_before_filter(REASON("prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT)"));
    else if (mode == SECCOMP_MODE_FILTER && filter)
        disable_before_filter(REASON("prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER)"));
}

/* libseccomp probes with nonzero `flags` in strict mode, and with a NULL `filter`. */
void seccomp_note_system_call(unsigned operation, unsigned flags, const void *filter)
{
    if (operation == SECCOMP_SET_MODE_STRICT && !flags && !filter)
        disable_before_filter(REASON("seccomp(SECCOMP_SET_MODE_STRICT)"));
    else if (operation == SECCOMP_SET_MODE_FILTER && filter)
        disable_before_filter(REASON("seccomp(SECCOMP_SET_MODE_FILTER)"));
}
