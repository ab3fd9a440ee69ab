#include "interposers.h"

#include "base/symbols.h"
#include "loader/objects.h"
#include "submit/drain.h"
#include "trampolines.h"

#include <dlfcn.h>
#include <stdio.h>

static struct {
    atomic_bool is_claimed, is_written;
    char reason[MAX_REASON_SIZE];
} deep_binding;

void note_deep_binding(const char *function, const char *path)
{
    char reason[MAX_REASON_SIZE];

    this_thread.is_inside = true;
    snprintf(reason, sizeof reason,
             "%s(\"%s\", RTLD_DEEPBIND) loads a library that could reach the driver unseen",
             function, path);
    if (!atomic_exchange(&deep_binding.is_claimed, true)) {
        store_reason(deep_binding.reason, reason);
        deep_binding.is_written = true;
    }
    disable_drain_and_log(nullptr, reason);
    this_thread.is_inside = false;
}

const char *get_deep_binding_reason(void)
{
    return deep_binding.is_written ? deep_binding.reason : nullptr;
}

/* A program that is not position-independent lends its own address to a function that it imports.
 */
static bool is_import(void *address)
{
    Dl_info info;
    const ElfW(Sym) *symbol = nullptr;

    return dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
           symbol->st_shndx == SHN_UNDEF;
}

static void *find_competing_function(const char *name, void **target)
{
    void *first = real_dlsym(RTLD_DEFAULT, name), *next = real_dlsym(RTLD_NEXT, name);

    if (next && next != *target) {
        *target = next;
        return next;
    }
    return is_trampoline(first) || is_import(first) ? nullptr : first;
}

bool find_competing_interposer(const char *name, void **target, char *reason, size_t reason_size)
{
    void *function = find_competing_function(name, target);

    if (!function)
        return false;

    struct object interposer = object_find((uintptr_t)function);

    snprintf(reason, reason_size, "another library replaces functions of the driver: %s in %s",
             name, object_get_display_name(&interposer));
    return true;
}
