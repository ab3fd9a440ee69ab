/* A copy or a memset, as the program asked for it. */
#ifndef SLIPSTREAM_COPY_REQUEST_H
#define SLIPSTREAM_COPY_REQUEST_H

#include "memory/endpoint.h"

/* Evenly spaced rows of `width` bytes, at most MAX_STAGED_PITCH apart. */
struct copy_rows {
    size_t width, count, to_pitch, from_pitch;
};

struct copy_request {
    struct typed_address to, from;
    size_t size;    /* from the source's first byte to its last */
    bool is_linear; /* one run of bytes */
    bool is_peer;   /* the call names the contexts of its endpoints */
    unsigned value, value_bytes;
    const struct copy_rows *rows; /* of a 2D or 3D copy, if the driver is sure to accept them */
};

/* The same with its endpoints located. */
struct copy {
    const struct copy_request *request;
    struct endpoint to, from;
};

#endif
