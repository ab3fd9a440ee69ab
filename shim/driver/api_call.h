/* A driver call of the program's, while the shim serves it. */
#ifndef SLIPSTREAM_API_CALL_H
#define SLIPSTREAM_API_CALL_H

#include "context.h"
#include "raw_call.h"
#include "stats/span.h"

#define NO_STREAM (-1)

/* How far a program can be trusted to check the result: see sync/fault.h. */
enum call_role { ROLE_PLAIN, ROLE_WAIT, ROLE_CLEANUP };

/* The speed-up that a dry run finds for a call. */
enum call_gain {
    GAIN_NONE,
    GAIN_DEFERRAL,
    GAIN_BATCH,
    GAIN_INLINE_COPY,
    GAIN_PIPELINE,
    GAIN_COUNT
};

struct api_call {
    const struct raw_call *raw;
    struct context *context; /* the thread's current one, locked; NULL if it is not tracked */

    /* The driver's function, and the index of its stream argument. */
    any_function target;
    int stream_index;
    bool is_per_thread; /* stream 0 means the per-thread stream */

    /* The same for the async form of a copy. NULL if there is none. */
    any_function async_target;
    int async_stream_index;

    enum call_gain gain;
    struct span span; /* the hook fills in what it knows */
};

/* Replaces stream 0 with CU_STREAM_LEGACY or CU_STREAM_PER_THREAD. */
static inline CUstream call_resolve_stream(const struct api_call *call, CUstream stream)
{
    if (stream)
        return stream;
    return call->is_per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

static inline bool call_takes_stream(const struct api_call *call)
{
    return call->stream_index != NO_STREAM;
}

/* Returns the call's stream, resolved. */
static inline CUstream call_get_stream(const struct api_call *call)
{
    return call_resolve_stream(call, call_takes_stream(call) ? (CUstream)raw_call_get_argument(
                                                                   call->raw, call->stream_index)
                                                             : nullptr);
}

/* Passes the call to the driver, and leaves the lock as it is. */
CUresult call_driver_directly(const struct api_call *call);

/* The others release the lock meanwhile. */
CUresult call_driver(const struct api_call *call);

/* Replaces one of the first six arguments. */
CUresult call_driver_with_argument(const struct api_call *call, int index, uintptr_t value);

/* Passes the async form of a copy to `stream`, and waits for the stream if `should_wait`. */
CUresult call_driver_on_stream(const struct api_call *call, CUstream stream, bool should_wait);

#endif
