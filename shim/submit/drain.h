/* Draining across contexts, and disabling the shim. `held` is the context whose lock the caller
 * has, or NULL. All of these may release that lock. */
#ifndef SLIPSTREAM_DRAIN_H
#define SLIPSTREAM_DRAIN_H

#include "driver/context.h"

/* Submits the buffered operations and retires the deferred waits of every context. */
void drain_all_contexts(struct context *held);

/* The same, and also waits for redirected and pipelined copies. The driver's own order then holds.
 */
void quiesce_all_contexts(struct context *held);
void quiesce_context(struct context *context);

/* Drains `held`, and each other context that has deferred a wait of the program's. */
void drain_observable_waits(struct context *held);

/* Contexts on one device may use each other's memory without peer access. So before `context` takes
 * work, the waits that the others have deferred are retired. */
void drain_device_neighbors(struct context *context);

/* Empties the pools of the contexts that are idle. */
void evict_idle_pools(struct context *held);

/* process_disable, with the pools emptied where possible, and every context quiesced. */
void disable_and_drain(struct context *held, const char *reason);
void disable_drain_and_log(struct context *held, const char *reason);

/* Returns whether any has buffered or deferred work, cached memory or padding. Needs no lock. */
bool any_context_holds_work_or_memory(void);

#endif
