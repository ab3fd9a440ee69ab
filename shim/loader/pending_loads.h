/* Counts the loads of host libraries whose objects have not been checked. Needs no lock.
 *
 * The dlopen hook jumps to the loader, which takes its search path from the caller, and so cannot
 * see dlopen return. A load is known to be mapped once its thread calls dlsym or the driver, and is
 * pending until the first check after that. The objects that were loaded at startup count as one.
 */
#ifndef SLIPSTREAM_PENDING_LOADS_H
#define SLIPSTREAM_PENDING_LOADS_H

/* Records that the calling thread is about to call dlopen. */
void pending_loads_begin(void);

/* Records that the calling thread's last dlopen, if any, has mapped its objects. */
void pending_loads_note_mapped(void);

/* Adds a load that is already mapped. */
void pending_loads_schedule_check(void);

/* If a load is pending, calls `check`, and then discounts the loads that were mapped before it. */
void pending_loads_run_check(void (*check)(void));

#endif
