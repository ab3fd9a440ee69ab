#include "loads.h"

#include "base/hazards.h"
#include "base/symbols.h"
#include "driver/context_table.h"
#include "entries.h"
#include "imports.h"
#include "interposers.h"
#include "loader/host_code/host_code.h"
#include "loader/pending_loads.h"
#include "submit/drain.h"
#include "sync/progress_channel.h"

#include <dlfcn.h>
#include <errno.h>

static void check_new_objects(void)
{
    char reason[MAX_REASON_SIZE];

    reason[0] = '\0';
    if (imports_check_new_objects(reason, sizeof reason))
        host_code_note_load();
    if (reason[0])
        disable_and_drain(nullptr, reason);
}

void loads_check_pending(void)
{
    pending_loads_run_check(check_new_objects);
}

/* The caller may be a host function, so the progress thread makes the driver calls. */
void loads_drain(void)
{
    bool was_inside = this_thread.is_inside;

    if (process.state == PROCESS_DISABLED || !any_context_has_pending_work())
        return;
    this_thread.is_inside = true;
    progress_drain();
    this_thread.is_inside = was_inside;
}

static void prepare_load(const char *function, const char *path, int flags, uintptr_t caller)
{
    if (process.state == PROCESS_DISABLED || is_driver_address(caller))
        return;
    pending_loads_begin();
    if (this_thread.is_inside)
        return;
    if (flags & RTLD_DEEPBIND)
        note_deep_binding(function, path ? path : "");
    if (path && !(flags & RTLD_NOLOAD))
        loads_drain();
}

void *route_dlopen(struct raw_call *call)
{
    static void *_Atomic next;
    int saved_errno = errno;

    if (!next)
        next = real_dlsym(RTLD_NEXT, "dlopen");
    prepare_load("dlopen", (const char *)call->registers[0], (int)call->registers[1],
                 call->stack[0]);
    errno = saved_errno;
    return next;
}

void *route_dlmopen(struct raw_call *call)
{
    int saved_errno = errno;
    void *next = real_dlsym(RTLD_NEXT, "dlmopen");

    /* Another namespace has its own libc, without our hooks. */
    if ((Lmid_t)call->registers[0] != LM_ID_BASE && !is_driver_address(call->stack[0]))
        hazard_keep_waits(REASON_LIBC_BYPASS);
    prepare_load("dlmopen", (const char *)call->registers[1], (int)call->registers[2],
                 call->stack[0]);
    errno = saved_errno;
    return next;
}
