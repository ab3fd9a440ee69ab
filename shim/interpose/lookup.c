/* The dlsym hook, which answers with trampolines and libc hooks. */
#include "attach.h"
#include "base/hazards.h"
#include "base/symbols.h"
#include "entries.h"
#include "loader/objects.h"
#include "loader/pending_loads.h"
#include "loader/service_libraries.h"
#include "loads.h"
#include "submit/drain.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

/* The loader would answer with the driver's own function. */
static void check_next_lookup(const char *name, uintptr_t caller)
{
    const struct entry *entry = entry_find(name);
    struct object object = object_find(caller);
    char reason[MAX_REASON_SIZE];

    if (!is_driver_export(name) || (entry && !entry->hook))
        return;
    snprintf(reason, sizeof reason, "dlsym(RTLD_NEXT, \"%s\") in %s reaches the driver unseen",
             name, object_get_display_name(&object));
    disable_drain_and_log(nullptr, reason);
}

/* Answers a lookup, or returns false to let the loader answer it from the caller's own scope. */
static bool look_up_driver_function(void *handle, const char *name, uintptr_t caller, void **symbol)
{
    bool attached = attach_driver(false);

    if (handle == RTLD_NEXT) {
        if (attached && process.state != PROCESS_DISABLED)
            check_next_lookup(name, caller);
        return false;
    }

    *symbol = real_dlsym(handle, name);
    if (is_trampoline(*symbol) && !(attached && entry_get_target(entry_find(name)))) {
        /* A program that probes for the driver must not find our exports in its place. */
        *symbol = real_dlsym(RTLD_NEXT, name);
        return true;
    }
    if (is_trampoline(*symbol))
        entries_note_trampoline_lookup();
    if (!is_driver_address((uintptr_t)*symbol))
        return false;
    *symbol = entry_intercept(nullptr, *symbol, name);
    return true;
}

static void keep_all_waits(void)
{
    hazard_keep_waits(REASON_LIBC_BYPASS);
    loads_drain();
}

/* Before glibc 2.34, some of the hooked functions are outside libc.so. */
static bool is_libc_function(const void *function)
{
    struct object object = object_find((uintptr_t)function);
    const char *soname = object_get_soname(&object);

    return soname_has_stem(soname, "libc") || soname_has_stem(soname, "libdl") ||
           soname_has_stem(soname, "libpthread") || soname_has_stem(soname, "librt");
}

/* Returns whether to answer with our `hook` a lookup that would give libc's own function. */
static bool redirects_to_hook(void *handle, const char *name, uintptr_t caller, const void *hook)
{
    /* With another interposer ahead of us, only the loader knows which definition is next. */
    if (handle == RTLD_NEXT && real_dlsym(RTLD_DEFAULT, name) != hook)
        return false;

    void *next = real_dlsym(RTLD_NEXT, name);
    void *found = handle == RTLD_NEXT ? next : real_dlsym(handle, name);
    struct object object = object_find(caller);

    /* UCX and Open MPI patch the code of libc's memory functions, and need its address. */
    if (!is_libc_function(found) || (is_service_library(&object) && strcmp(name, "dlopen") != 0))
        return false;
    if (found == next)
        return true;

    /* Our hook calls another interposer. If that is the caller, the two would recurse. */
    if (!object_find_export(&object, name))
        keep_all_waits();
    return false;
}

static bool is_vdso_name(const char *name)
{
    return name[0] == '_' && name[1] == '_' && name[2] == 'v' && name[3] == 'd' &&
           strncmp(name, "__vdso_", strlen("__vdso_")) == 0 && strstr(name, "time");
}

/* As look_up_driver_function, for any name. */
static bool look_up(void *handle, const char *name, uintptr_t caller, void **symbol)
{
    if (is_driver_name(name))
        return look_up_driver_function(handle, name, caller, symbol);
    if (process.state == PROCESS_DISABLED)
        return false;
    if (is_vdso_name(name))
        keep_all_waits();

    struct object shim = object_get_shim();

    *symbol = object_find_export(&shim, name);
    return *symbol && redirects_to_hook(handle, name, caller, *symbol);
}

void *route_dlsym(struct raw_call *call)
{
    if (this_thread.is_inside)
        return get_next_dlsym();

    int saved_errno = errno;
    void *symbol = NULL;

    pending_loads_note_mapped();
    this_thread.is_inside = true;
    bool answered = look_up((void *)call->registers[0], (const char *)call->registers[1],
                            call->stack[0], &symbol);
    this_thread.is_inside = false;
    errno = saved_errno;
    call->result = (uintptr_t)symbol;
    return answered ? NULL : get_next_dlsym();
}
