/* Begins and ends the tracking of contexts. */
#ifndef SLIPSTREAM_CONTEXTS_H
#define SLIPSTREAM_CONTEXTS_H

#include "driver/api_call.h"

/* For a call that submits, allocates or creates: begins to track the thread's current context, if
 * it is new. Sets call->context if that is possible. */
void claim_context(struct api_call *call);

/* Call when the program has come by managed memory. May release the lock. */
void note_managed_memory(struct api_call *call);

/* These serve the calls that may end a context. */
CUresult destroy_context(struct api_call *call, CUcontext handle);
CUresult reset_primary_context(struct api_call *call, CUdevice device);
CUresult release_primary_context(struct api_call *call, CUdevice device);

#endif
