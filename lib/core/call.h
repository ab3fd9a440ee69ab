/* One call of a public function. The first failure sticks, and every later step does nothing. */
#pragma once

#include <slip/slip.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

enum { MAX_TEMPORARIES = 12 };

struct temporary {
    void *memory;
    size_t size;
    bool is_cached; /* stays with the stream's workspace */
};

/* Where the call's scalar result goes. */
struct result {
    void *address;
    slip_type type;
    int count;
    struct slot *slot; /* through which it comes to host memory */
};

struct call {
    const struct backend *backend;
    slip_exec exec;
    const char *name;
    slip_status status;
    bool is_silent; /* a failure leaves slip_last_error alone */
    int saved_errno;
    const struct slip_observer *observer;
    struct result result;
    struct temporary temporaries[MAX_TEMPORARIES];
    int temporary_count;

    /* For the host */
    bool is_parallel;
    int thread_count;

    /* For the device */
    struct context *context;
    struct workspace *workspace;
    struct temporary splits; /* shared by the passes of a merge sort */
    enum { CAPTURE_UNKNOWN, CAPTURE_ON, CAPTURE_OFF } capture;
    struct {
        const void *address;
        int kind;
    } known[2];             /* the driver's latest answers about memory */
    bool has_queued_writes; /* that a posted result does not vouch for */
    bool awaits_post;
};

/* Returns false, for the caller to pass on. */
bool sl_fail(struct call *call, slip_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool failed(const struct call *call)
{
    return call->status != SLIP_OK;
}
