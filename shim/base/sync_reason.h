/* Why a wait cannot be deferred. */
#ifndef SLIPSTREAM_SYNC_REASON_H
#define SLIPSTREAM_SYNC_REASON_H

enum sync_reason {
    REASON_NONE,

    /* Properties of an operation, which hold until it has finished. */
    REASON_OTHER_CONTEXT, /* it involves another context; implies the two HOST reasons */
    REASON_SUSPENDED,     /* it was submitted untracked; implies the two HOST reasons */
    REASON_HOST_COPY,     /* a copy with an endpoint in host memory */
    REASON_SHARED_WORK,   /* another process or device can observe it; implies REASON_HOST_WORK */
    REASON_PRINTING,      /* a kernel that may print; implies REASON_HOST_WORK */
    REASON_HOST_WORK,     /* other work that can reach host memory, or calls the host */
    REASON_MAY_TRAP,      /* a kernel that may trap or assert, or whose code cannot be checked */
    REASON_NEW_KERNEL,    /* new, grown or not checked yet, so its duration is unknown */
    OPERATION_REASON_COUNT,

    REASON_IDLE = OPERATION_REASON_COUNT,
    REASON_POLICY,
    REASON_CAPTURE,
    REASON_CONTENDED, /* another thread uses the context now */
    REASON_STREAMS,
    REASON_LONG,
    REASON_OBSERVED,
    REASON_APPLICATION_THREADS,
    REASON_SHARED, /* another process or device may read memory that the map lacks */
    REASON_PEER_ACCESS,
    REASON_LIBC_BYPASS, /* the program can read a clock or write output without libc */
    REASON_MAPPED_FILE, /* a store can be output */
    REASON_ASYNC_FREE,  /* the driver's wait returns freed memory to the system */
    REASON_DISABLED,
    REASON_COUNT
};

#endif
