/* Threads that share the memcpys of a large copy. All contexts use the same ones. */
#ifndef SLIPSTREAM_COPY_WORKERS_H
#define SLIPSTREAM_COPY_WORKERS_H

#include "stream/transfer.h"

/* Starts the threads, once. Returns false if the process has no CPU to spare. */
bool copy_workers_start(void);

/* Between these two the threads spin, and in a run of copies also briefly afterwards. Acquiring
 * fails while another copy has them. */
bool copy_workers_acquire(void);
void copy_workers_release(void);

/* Copies between the program's memory and a pinned, aligned slot. */
void copy_workers_run(const struct transfer *transfer, char *slot);

#endif
