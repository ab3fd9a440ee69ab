#include "symbols.h"

#include <dlfcn.h>

dlsym_function get_next_dlsym(void)
{
    static _Atomic dlsym_function next;

    if (!next)
        next = (dlsym_function)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    return next;
}

void *real_dlsym(void *handle, const char *name)
{
    /* Not a tail call: RTLD_NEXT must count from this object. */
    void *volatile symbol = get_next_dlsym()(handle, name);

    return symbol;
}
