#include "entry.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "console.h"
#include "context.h"
#include "host.h"
#include "queue.h"
#include "settings.h"
#include "system.h"

pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

static _Atomic enum { DRIVER_LOADED, DRIVER_STARTED, DRIVER_FORKED } state;
static _Thread_local bool in_driver;
static _Thread_local bool per_thread_variant;
static _Thread_local bool holds_lock;

CUresult entry_begin(const struct entry_point *entry, unsigned flags)
{
    if (in_driver)
        system_die("a CUDA call from a host function or from inside another call", entry->symbol);
    in_driver = true;
    per_thread_variant = flags & PER_THREAD_VARIANT;
    holds_lock = !(flags & UNLOCKED);
    if (holds_lock)
        pthread_mutex_lock(&driver_lock);

    CUresult injected = settings_injected_failure(entry->symbol);
    if (!(flags & UNLOGGED))
        entry_log("%s %s", injected == CUDA_SUCCESS ? "call" : "fail", entry->symbol);
    TRY(injected);
    if ((flags & NEEDS_INIT) && state != DRIVER_STARTED)
        return CUDA_ERROR_NOT_INITIALIZED;
    if ((flags & NEEDS_CONTEXT) == NEEDS_CONTEXT)
        return context_status(context_current());
    return CUDA_SUCCESS;
}

void entry_end(const CUresult *unused)
{
    (void)unused;
    if (holds_lock)
        pthread_mutex_unlock(&driver_lock);
    in_driver = false;
    console_write_collected();
}

bool entry_is_per_thread(void)
{
    return per_thread_variant;
}

void entry_log(const char *format, ...)
{
    if (settings()->log_file < 0)
        return;

    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    system_write_line(settings()->log_file, line);
}

void entry_forbid_thread(void)
{
    in_driver = true;
}

/* The driver's threads do not survive a fork, and one of them may have held the lock. */
static void disable_in_child(void)
{
    pthread_mutex_init(&driver_lock, NULL);
    state = DRIVER_FORKED;
}

CUresult cuInit(unsigned flags)
{
    ENTER(cuInit, NEEDS_NOTHING);
    if (flags != 0)
        return CUDA_ERROR_INVALID_VALUE;
    if (state == DRIVER_LOADED) {
        const char *connections = getenv("CUDA_DEVICE_MAX_CONNECTIONS");

        if (settings()->startup_ms)
            usleep(settings()->startup_ms * 1000);
        if (connections)
            entry_log("connections %s", connections);
        state = DRIVER_STARTED;
        pthread_atfork(NULL, NULL, disable_in_child);
        system_start_thread(queue_run_overdue_work);
        system_start_thread(host_run_functions);
    }
    return state == DRIVER_STARTED ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuDriverGetVersion(int *version)
{
    ENTER(cuDriverGetVersion, NEEDS_NOTHING);
    *version = SIM_DRIVER_VERSION;
    return CUDA_SUCCESS;
}
