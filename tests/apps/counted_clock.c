#include "counted_clock.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define BILLION 1000000000LL

static atomic_llong counted_ns; /* 0 while the clock is real */
static long long step_ns = 1000;

void count_time_from(long long microseconds)
{
    counted_ns = microseconds * 1000;
}

void advance_counted_clock(long long microseconds)
{
    if (counted_ns)
        counted_ns += microseconds * 1000;
}

__attribute__((constructor)) static void count_if_asked(void)
{
    const char *step = getenv("COUNTED_CLOCK_STEP_NS");

    if (step) {
        step_ns = strtoll(step, NULL, 10);
        counted_ns = BILLION;
    }
}

__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (!counted_ns)
        return (int)syscall(SYS_clock_gettime, clock, time);

    long long ns = atomic_fetch_add(&counted_ns, step_ns);
    *time = (struct timespec){ns / BILLION, ns % BILLION};
    return 0;
}
