/* Contexts, primary and created, and each thread's stack of them. */
#ifndef SIM_CONTEXT_H
#define SIM_CONTEXT_H

#include "handle.h"

struct CUctx_st {
    struct handle handle;
    CUdevice device;
    bool active;
    unsigned flags;
    unsigned retained;
    unsigned long long id; /* changes at a reset */
    CUresult fault;
    size_t driver_bytes;
    size_t unreleased_bytes; /* of those, what stream-ordered frees return at the next wait */
    CUstream legacy_stream;
    CUstream per_thread_streams;
    struct handle_list objects;
};

CUcontext context_current(void);

/* Whether a handle from the program names a context that is neither destroyed nor reset. */
bool context_is_active(CUcontext context);

/* Why no work can be done in this context, if there is a reason. */
CUresult context_status(CUcontext context);

/* Waits for everything queued in the context. */
CUresult context_wait(CUcontext context);

#endif
