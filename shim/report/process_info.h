/* Which process this is, and how it came to have the preload. None of these needs the lock. */
#ifndef SLIPSTREAM_PROCESS_INFO_H
#define SLIPSTREAM_PROCESS_INFO_H

#include "base/clock.h"
#include "format/summary.h"

/* When the preload was loaded or first called. */
nanos process_get_start_time(void);

/* Fills in the id, rank, host, command line and run time so far. */
void process_describe(struct summary *summary);

/* Whether the process with this id started with the preload, or has gone. */
bool process_may_have_preload(int id);

#endif
