/* The opt-ins that shorten CUDA's start-up. They act before the program's first call. */
#include "base/background.h"
#include "base/log.h"
#include "base/process.h"
#include "base/symbols.h"

#include <cuda.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_uint is_starting; /* a futex */
static pid_t starting_process;

/* The reference is never released. The program's own calls report any error. */
static void create_context(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    typeof(cuInit) *initialize = library ? real_dlsym(library, "cuInit") : nullptr;
    typeof(cuDevicePrimaryCtxRetain) *retain =
        library ? real_dlsym(library, "cuDevicePrimaryCtxRetain") : nullptr;

    if (initialize && retain && initialize(0) == CUDA_SUCCESS)
        retain(&(CUcontext){}, 0);
    is_starting = false;
    futex_wake_all(&is_starting);
}

/* The driver's exit handlers must not run while it starts. A handler of ours would run after
 * those, which are registered later, and a thread's destructors run before all of them. */
static void wait_for_context(void *)
{
    while (is_starting && getpid() == starting_process)
        futex_wait(&is_starting, true, 0);
}

extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *object);
extern char __dso_handle[];

static void start_context(void)
{
    starting_process = getpid();
    is_starting = true;
    if (__cxa_thread_atexit_impl(wait_for_context, nullptr, __dso_handle) == 0 &&
        background_start(create_context))
        return;
    is_starting = false;
    log_message("cannot start a thread for early_context");
}

[[gnu::constructor]] static void apply_startup_settings(void)
{
    int saved_errno = errno;
    struct settings settings;

    if (policy_read_settings(program_invocation_short_name, &settings) &&
        settings.mode == MODE_ON) {
        static const char *const counts[] = {
            [CONNECTIONS_1] = "1", [CONNECTIONS_2] = "2", [CONNECTIONS_4] = "4"};

        if (settings.connections != CONNECTIONS_KEEP)
            setenv("CUDA_DEVICE_MAX_CONNECTIONS", counts[settings.connections], false);
        if (settings.early_context)
            start_context();
    }
    errno = saved_errno;
}
