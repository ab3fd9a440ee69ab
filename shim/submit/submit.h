/* Submits one operation of the program's: buffered, redirected or forwarded. */
#ifndef SLIPSTREAM_SUBMIT_H
#define SLIPSTREAM_SUBMIT_H

#include "driver/api_call.h"
#include "stream/operation.h"
#include "stream/stream_table.h"

/* Returns the record of a stream that the program is about to wait for. Returns NULL if the shim is
 * disabled, or the stream is not of the call's context. */
struct stream *track_stream(struct api_call *call, CUstream handle);

/* The same for a stream that is about to take work. With NULL, call submit_across_contexts. May
 * release the lock. */
struct stream *track_stream_for_work(struct api_call *call, CUstream handle);

CUresult submit_operation(struct api_call *call, const struct operation *operation);

/* Its first step, which orders the operation behind earlier work. */
void prepare_operation(struct context *context, const struct operation *operation);

void count_moved_copy(struct api_call *call, const struct stream *stream);

/* Submits work on the call's stream whose accesses are unknown. */
CUresult submit_work(struct api_call *call, enum sync_reason reason);

/* The same for work that may also give the device any pointer, or use any context's memory. */
CUresult submit_opaque_work(struct api_call *call, enum sync_reason reason);

#endif
