/* The shim's one permanent thread. It submits batches that the program has left behind, drains for
 * threads that must not call CUDA themselves, and evicts expired memory from the pools. */
#ifndef SLIPSTREAM_PROGRESS_THREAD_H
#define SLIPSTREAM_PROGRESS_THREAD_H

/* Starts it, unless it is running. Callers must not overlap. */
bool progress_thread_start(void);

#endif
