/* A library of the program that is neither the driver nor an interposer. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int cuOfOtherLibrary(void)
{
    return 0;
}

__attribute__((visibility("default"))) void *find_next(const char *name)
{
    void *volatile function = dlsym(RTLD_NEXT, name); /* no tail call, so that we are the caller */

    return function;
}
