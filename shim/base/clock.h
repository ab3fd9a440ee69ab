/* The monotonic clock, read without passing our libc hook. */
#ifndef SLIPSTREAM_CLOCK_H
#define SLIPSTREAM_CLOCK_H

#include <stdint.h>

typedef int64_t nanos;

#define MICROS(count) ((nanos)(count) * 1000)
#define MILLIS(count) ((nanos)(count) * 1000000)

nanos get_time(void);

#endif
