/* Gathers what the report says about the GPU work of this process. */
#ifndef SLIPSTREAM_COLLECT_H
#define SLIPSTREAM_COLLECT_H

#include "format/summary.h"
#include "stats/counters.h"

/* Call at exit, without the lock, once no more spans are recorded and run_time is set. */
void collect_activity(struct summary *summary, const struct counters *counters);

/* Returns the sum over all contexts. */
struct counters collect_counters(void);

/* Returns false for a helper such as nvidia-smi, which only asks the driver questions. */
bool has_used_gpu(const struct summary *summary, const struct counters *counters);

#endif
