/* The dlopen hook, which has new objects checked before the next driver call is served. Call these
 * functions with no lock held. */
#ifndef SLIPSTREAM_LOADS_H
#define SLIPSTREAM_LOADS_H

/* Disables the shim if a new object imports an unknown entry point, and schedules the scan of its
 * code. Costs one atomic load while no dlopen is pending. Call it after attach_driver. */
void loads_check_pending(void);

/* Submits buffered launches and drains deferred waits, before code that no hook sees can run. */
void loads_drain(void);

#endif
