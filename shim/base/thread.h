/* The state that belongs to one thread. */
#ifndef SLIPSTREAM_THREAD_H
#define SLIPSTREAM_THREAD_H

#include "clock.h"

#include <cuda.h>

struct thread {
    bool is_inside;     /* in the shim, or in the driver on the shim's stack */
    bool is_background; /* one of the shim's own threads */
    bool has_exit_hook;

    struct api_call *call; /* the driver call being served, for its hook; or NULL */
    nanos call_start_time;
    bool is_call_slow;      /* that call has entered the driver, so call_start_time is outdated */
    char *reason_to_extend; /* a reason for the report, to which the dispatcher appends the call */

    CUstream last_stream;
    struct algorithm *algorithm; /* the library call in progress, or NULL */
};

extern thread_local struct thread this_thread;

#endif
