/* The interface that the host and device back ends implement. */
#pragma once

#include "call.h"

struct plan;

struct backend {
    void (*open)(struct call *call);
    /* Performs the waits that the policy requires. */
    void (*close)(struct call *call);
    /* Whether the call may block on an intermediate result. */
    bool (*may_wait)(struct call *call);

    /* Prepares for a kernel to write call->result, and blocks until it has. */
    void (*route_result)(struct call *call);
    void (*await_result)(struct call *call);

    /* Fails the call unless kernels can access `address`. */
    bool (*check_reach)(struct call *call, const char *name, const void *address);
    /* Sets temporary->memory to temporary->size bytes, or to null. */
    void (*allocate)(struct call *call, struct temporary *temporary);
    void (*release)(struct call *call, const struct temporary *temporary);

    void (*run)(struct call *call, struct plan *plan);
    /* How many elements SORT_TILES sorts together. */
    int64_t (*get_sort_tile_length)(const slip_type *key);

    /* The radix sort makes a pass for each byte of the key. Up to this many keys for each of those
     * passes, merging is faster. */
    int64_t radix_break_even;
    /* Sorts contiguous scalar keys in place, and with them contiguous values, if there are any,
     * that are 4 or 8 bytes in size and in alignment. There are fewer than 2^31. */
    void (*radix_sort)(struct call *call, const slip_range *keys, const slip_range *values,
                       bool descending);
};
