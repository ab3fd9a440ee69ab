#include "call_rate.h"

thread_local struct rate_window rate_window;

struct call_rate rate_end_window(nanos time)
{
    struct call_rate rate = {rate_window.start_time ? time - rate_window.start_time : 0,
                             rate_window.wait_count};

    rate_window = (struct rate_window){.start_time = time};
    return rate;
}
