/* Writes the trace buffer as a timeline for Perfetto. */
#ifndef SLIPSTREAM_TRACE_H
#define SLIPSTREAM_TRACE_H

#include "format/summary.h"

#include <stdio.h>

void trace_write(FILE *out, struct summary *summary);

#endif
