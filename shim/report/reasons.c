#include "reasons.h"

const char *const kept_because[REASON_COUNT] = {
    [REASON_HOST_COPY] = "behind a copy to or from the host",
    [REASON_PRINTING] = "behind a graph or a kernel that may print",
    [REASON_HOST_WORK] = "behind work that the host can see",
    [REASON_MAY_TRAP] = "behind a kernel that may trap",
    [REASON_NEW_KERNEL] = "behind a new or larger kernel",
    [REASON_IDLE] = "with nothing to wait for",
    [REASON_POLICY] = "by policy",
    [REASON_CAPTURE] = "during a capture",
    [REASON_THREADS] = "beside other threads",
    [REASON_STREAMS] = "beside other streams",
    [REASON_LONG] = "behind long work",
    [REASON_OBSERVED] = "before a clock or output",
    [REASON_COMPANY] = "in case another thread has to end them",
    [REASON_SHARED] = "after a query that may precede sharing",
    [REASON_LIBC_BYPASS] = "in a program that bypasses libc",
    [REASON_MAPPED_FILE] = "beside a writable file mapping",
    [REASON_ASYNC_FREE] = "after a stream-ordered free",
    [REASON_STOOD_DOWN] = "after standing down",
};
