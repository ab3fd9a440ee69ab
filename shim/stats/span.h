/* An interval of time, as the rest of the shim describes it to the report and the trace. */
#ifndef SLIPSTREAM_SPAN_H
#define SLIPSTREAM_SPAN_H

#include "base/clock.h"
#include "base/sync_reason.h"
#include "causes.h"

#include <cuda.h>

enum span_kind {
    /* One of these covers each driver call of the program's that has a hook. */
    SPAN_OTHER_CALL,
    SPAN_WAIT_CALL, /* a wait for, or a query of, a stream, an event or the context */
    SPAN_LAUNCH,
    SPAN_COPY,       /* or a memset */
    SPAN_ALLOCATION, /* or a free */

    /* These lie within such a call and end before it does, or else on the progress thread. */
    SPAN_WAIT,  /* a stream or context wait, the program's own or one that a call implies */
    SPAN_BATCH, /* buffered operations go to the driver */
    SPAN_DRAIN, /* for a clock, output or the end of a thread */
};

/* A launch's access to memory that the host or another process can see. */
struct exposed_access {
    const char *description; /* of the memory's kind; NULL if the summary does not tell */
    size_t size;             /* of the allocation; 0 if there is none */
    unsigned serial;
    bool is_exposed; /* false if the launch makes no such access */
    bool is_written;
    bool is_complete; /* the summary covers all of the launch's accesses */
};

struct span {
    enum span_kind kind;
    nanos start_time;
    CUstream stream;         /* NULL for the context, or for none */
    struct subject *subject; /* that is launched, or that the wait trails; may be NULL */
    enum sync_reason reason; /* REASON_NONE if the wait was, or could be, deferred */
    size_t amount;           /* bytes copied or freed, or operations in the batch */
    struct exposed_access access;
    enum copy_kind copy_kind;
    enum batch_end batch_end;
    bool follows_work;       /* the copy may have had to wait for earlier GPU work */
    bool is_graph;           /* the batch was replayed */
    bool is_redirected;      /* the copy was moved to `stream` */
    bool is_blocking_stream; /* of a launch */
    bool is_repeated_free;   /* this size has been freed before */
    bool is_by_escape; /* the launch reaches the host, but would not with the escape's remedy */
};

#endif
