/* Finds whether a kernel may store a time. The order of kernels then shows in memory. */
#ifndef SLIPSTREAM_ANALYSIS_CLOCK_STORES_H
#define SLIPSTREAM_ANALYSIS_CLOCK_STORES_H

#include "code.h"

/* A clock that only ends a delay loop does not count. */
bool may_store_clock(struct workspace *workspace, const struct code *code);

#endif
