/* Work that one context's order does not cover: a peer copy, or work on another context's stream or
 * behind its event. */
#ifndef SLIPSTREAM_CROSS_CONTEXT_H
#define SLIPSTREAM_CROSS_CONTEXT_H

#include "driver/api_call.h"

/* Quiesces every context and forwards the call. Waits behind its work, which is on the stream
 * `handle`, are then real. If no tracked context has that stream, or `handle` is NULL, a call that
 * succeeds disables the shim. */
CUresult submit_across_contexts(struct api_call *call, CUstream handle);

#endif
