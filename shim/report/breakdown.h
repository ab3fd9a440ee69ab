/* The counters that break copies, batches and pool misses down. */
#ifndef SLIPSTREAM_BREAKDOWN_H
#define SLIPSTREAM_BREAKDOWN_H

#include "format/summary.h"
#include "stats/counters.h"

/* Adds those that are not zero. */
void collect_breakdown(struct summary *summary, const struct counters *counters);

#endif
