/* The settings that would remove large costs, and what the user would be vouching for. */
#ifndef SLIPSTREAM_ADVICE_H
#define SLIPSTREAM_ADVICE_H

#include "format/summary.h"
#include "stats/counters.h"

/* Needs the summary's times. */
void advise(struct summary *summary, const struct counters *counters);

#endif
