/* Streams, and the order that the legacy stream imposes on the blocking ones. */
#ifndef SIM_STREAM_H
#define SIM_STREAM_H

#include "capture.h"
#include "handle.h"
#include "queue.h"

struct CUstream_st {
    struct handle handle;
    unsigned long long id;
    unsigned flags;
    int priority;
    struct queue *queue;
    struct capture_point captured;
    unsigned thread; /* whose per-thread stream this is, or 0 */
    CUstream next_per_thread;
};

/* Turns a program's handle, which may be one of the special ones, into a stream fit for work. */
CUresult stream_find(CUstream handle, CUstream *stream);

/* The stream that handle 0 would mean to the call in progress if `context` were current. */
CUstream stream_get_default(CUcontext context);

bool stream_is_legacy(CUstream stream);
bool stream_is_blocking(CUstream stream);

/* Queues the work, or adds it to the capture in progress. Takes it over even on failure. */
CUresult stream_submit(CUstream stream, struct work *work);

/* Makes the stream's later work wait for a moment. */
CUresult stream_submit_barrier(CUstream stream, struct mark moment);

CUresult stream_wait(CUstream stream);

#endif
