/* The start of the shim, its last step to being disabled, and the ends of threads and the process.
 */
#ifndef SLIPSTREAM_LIFECYCLE_H
#define SLIPSTREAM_LIFECYCLE_H

#include "driver/context.h"

/* Reads the policy and leaves PROCESS_UNATTACHED. With a `problem`, logs it and disables. */
void lifecycle_start(const char *problem);

/* Call once the driver has started: exit handlers run newest first, and ours needs the driver.
 * Callers must not overlap. */
bool lifecycle_hook_process_exit(void);
void lifecycle_hook_thread_exit(void);

/* Moves from PROCESS_DISABLING to PROCESS_DISABLED once nothing remains to finish. `held` is the
 * context whose lock the caller has, or NULL. */
void lifecycle_finish_disabling(struct context *held);

#endif
