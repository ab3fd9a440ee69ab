/* One operation on a stream, as it is described to the layers that decide how to submit it. */
#ifndef SLIPSTREAM_OPERATION_H
#define SLIPSTREAM_OPERATION_H

#include "base/sync_reason.h"
#include "memory/access_set.h"
#include "memory/footprint.h"
#include "transfer.h"

struct operation {
    struct stream *stream;
    enum sync_reason reason;           /* why a wait behind it must be real */
    CUfunction kernel;                 /* of a launch */
    const struct node *node;           /* if it may be buffered */
    struct access_set accesses;        /* only redirection needs them */
    const struct footprint *footprint; /* NULL if it has none, or none was sought */
    struct transfer transfer;
    bool may_spin;        /* a kernel that may run until later work has set a flag */
    bool is_redirectable; /* a copy or memset that has an async form */
    bool is_moved;        /* it has left the default stream for `stream` */
    bool writes_host;     /* a download */
    bool blocks_host;     /* it returns only when it is done with its host endpoint */
    bool synchronizes;    /* it returns only when the stream has finished */
};

static inline bool operation_reaches_host(const struct operation *operation)
{
    return operation->reason != REASON_NONE && operation->reason <= REASON_HOST_WORK;
}

#endif
