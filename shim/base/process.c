#include "process.h"

#include "log.h"
#include "thread.h"

#include <stdio.h>

struct process process;
alignas(CACHE_LINE_BYTES) atomic_int libc_alert;

void store_reason(char *buffer, const char *reason)
{
    snprintf(buffer, MAX_REASON_SIZE, "%s", reason);
    if (this_thread.call)
        this_thread.reason_to_extend = buffer;
}

void process_disable(const char *reason)
{
    enum process_state expected = PROCESS_ACTIVE;

    if (atomic_compare_exchange_strong(&process.state, &expected, PROCESS_DISABLING) && reason)
        store_reason(process.disable_reason, reason);
}

void process_log_disabling(const char *reason)
{
    if (process_is_active())
        log_message("standing down: %s", reason);
}

void process_disable_and_log(const char *reason)
{
    process_log_disabling(reason);
    process_disable(reason);
}
