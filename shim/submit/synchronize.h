/* Whether a wait is deferred, dropped or kept. */
#ifndef SLIPSTREAM_SYNCHRONIZE_H
#define SLIPSTREAM_SYNCHRONIZE_H

#include "driver/api_call.h"
#include "stream/stream_table.h"

/* Serve the program's wait for the call's stream, for a context, or its query of the stream.
 * A NULL `handle` is the current context. */
CUresult synchronize_stream(struct api_call *call);
CUresult synchronize_context(struct api_call *call, CUcontext handle);
CUresult query_stream(struct api_call *call);

/* The wait that a free or a blocking copy implies: for `stream`, or for the context if that is
 * NULL. No policy drops it. */
CUresult synchronize_implicitly(struct api_call *call, struct stream *stream);

/* The same for a stream that a blocking copy on another one has to follow. */
CUresult synchronize_before_copy(struct api_call *call, struct stream *stream);

/* Gives a copy that has moved to `stream` the order of a deferred wait, without a real one. The
 * stream's earlier work must suit an overlapped wait. May release the lock. */
void order_later_work(struct api_call *call, struct stream *stream);

#endif
