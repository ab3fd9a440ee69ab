/* The lock-free path of a suspended context. Launches, waits and copies on it go straight to the
 * driver, on the streams that are marked as having untracked work.
 *
 * Each thread caches the context and a few such streams, under the context's pass_through_epoch.
 * The epoch changes whenever the cache could be wrong. */
#ifndef SLIPSTREAM_PASS_THROUGH_H
#define SLIPSTREAM_PASS_THROUGH_H

#include "driver/context.h"

/* A NULL `stream` stands for a wait on the context. */

/* A quick test that fails in any thread that has not used a suspended context. */
bool pass_through_is_possible(void);

/* Returns whether this thread may pass a call on `stream` through now, and counts it if so. */
bool pass_through_begin(CUstream stream, bool is_wait);

/* Call when the driver has returned. If the context has resumed meanwhile, records the work. */
void pass_through_end(CUstream stream);

/* Call at the end of a tracked call, so that this thread's next one on `stream` can pass through.
 */
void pass_through_prepare(struct context *context, CUstream stream);

#endif
