#include "clock.h"

#include "symbols.h"

#include <dlfcn.h>
#include <time.h>

/* A constructor makes the first call, so a signal handler never reaches the loader. */
nanos get_time(void)
{
    static typeof(clock_gettime) *_Atomic read_clock;
    struct timespec time;

    if (!read_clock)
        read_clock = real_dlsym(RTLD_NEXT, "clock_gettime");
    read_clock(CLOCK_MONOTONIC, &time);
    return time.tv_sec * MILLIS(1000) + time.tv_nsec;
}
