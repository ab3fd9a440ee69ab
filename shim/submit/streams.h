/* The life cycle of the program's streams and events, and its captures. */
#ifndef SLIPSTREAM_STREAMS_H
#define SLIPSTREAM_STREAMS_H

#include "driver/api_call.h"
#include "stream/stream_table.h"

CUresult create_stream(struct api_call *call, const CUstream *handle, unsigned flags);
CUresult destroy_stream(struct api_call *call, CUstream handle);

/* Keep a stream that the program has not named valid while the lock is released. Another thread's
 * call to destroy it takes effect when it is returned. */
void borrow_stream(struct stream *stream);
void return_stream(struct context *context, struct stream *stream);

CUresult set_stream_attributes(struct api_call *call);

/* Drops the calling thread's per-thread streams. The caller holds no lock. */
void remove_per_thread_streams(void);

CUresult create_event(struct api_call *call, const CUevent *event, unsigned flags);
CUresult destroy_event(struct api_call *call, CUevent event);
CUresult record_event(struct api_call *call, CUevent event);

/* Serve cuStreamWaitEvent, and the host's wait for or query of an event. */
CUresult order_behind_event(struct api_call *call, CUevent event);
CUresult observe_event(struct api_call *call, CUevent event);

CUresult begin_capture(struct api_call *call);
CUresult end_capture(struct api_call *call);

#endif
