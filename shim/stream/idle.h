/* Some driver calls of our own wait for every running kernel: a free, loading code, and the first
 * use of a graph when the driver has to enlarge its tables. Beside a resident kernel that is a
 * hang. */
#ifndef SLIPSTREAM_IDLE_H
#define SLIPSTREAM_IDLE_H

#include "driver/context.h"

/* Returns whether all submitted work is finished or deferred, which is sure to end, now or within
 * IDLE_TIMEOUT. It keeps the lock, so that no thread submits more before the caller's next call. */
bool wait_until_idle(struct context *context);

#endif
