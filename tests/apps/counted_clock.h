/* A library that stands between Slipstream and libc's clock. With COUNTED_CLOCK_STEP_NS set, the
 * clock gains that much at each reading from the start. */
#ifndef APPS_COUNTED_CLOCK_H
#define APPS_COUNTED_CLOCK_H

/* From now on the clock gains a microsecond at each reading, however busy the machine is. */
__attribute__((visibility("default"))) void count_time_from(long long microseconds);

/* Adds to the counted clock, as a pause of the program would. Does nothing to a real clock. */
__attribute__((visibility("default"))) void advance_counted_clock(long long microseconds);

#endif
