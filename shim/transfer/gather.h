/* Uploads through the upload ring. A run of them shares one helper kernel inside a batch. */
#ifndef SLIPSTREAM_GATHER_H
#define SLIPSTREAM_GATHER_H

#include "stream/stream_table.h"
#include "stream/transfer.h"

enum gather_result {
    GATHER_REFUSED,
    GATHER_UNSYNCHRONIZED, /* the upload is unsynchronized work on the stream */
    GATHER_DEFERRED,       /* it has joined the work of the last deferred wait */
};

bool gather_suits(size_t size);

/* Takes a linear upload with valid endpoints, and reads its source at once. */
enum gather_result gather_upload(struct context *context, struct stream *stream,
                                 const struct transfer *upload);

/* Call after the wait that a blocking upload implies. */
void gather_note_wait(struct context *context);

#endif
