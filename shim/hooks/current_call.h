/* A hook gets the driver's own arguments, so it finds its api_call through the thread. */
#ifndef SLIPSTREAM_HOOKS_CURRENT_CALL_H
#define SLIPSTREAM_HOOKS_CURRENT_CALL_H

#include "runtime/contexts.h"

static inline struct api_call *get_call(void)
{
    return this_thread.call;
}

/* The same for a call that makes its context worth tracking. */
static inline struct api_call *claim_call(void)
{
    claim_context(this_thread.call);
    return this_thread.call;
}

#endif
