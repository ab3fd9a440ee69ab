/* Measures how fast the calling thread makes driver calls, in windows of RATE_WINDOW_CALLS. */
#ifndef SLIPSTREAM_CALL_RATE_H
#define SLIPSTREAM_CALL_RATE_H

#include "base/tuning.h"

struct call_rate {
    nanos duration;      /* of a window; 0 if none has ended */
    unsigned wait_count; /* the waits in it, which do not count as calls */
};

struct rate_window {
    nanos start_time;
    unsigned call_count, wait_count;
};

extern thread_local struct rate_window rate_window;

static inline void rate_count_call(bool is_wait)
{
    ++*(is_wait ? &rate_window.wait_count : &rate_window.call_count);
}

static inline bool rate_window_is_full(void)
{
    return rate_window.call_count >= RATE_WINDOW_CALLS;
}

/* Returns the rate in the window, and starts the next. */
struct call_rate rate_end_window(nanos time);

#endif
