/* Gives every register a form, block by block, and recognizes induction variables. */
#ifndef SLIPSTREAM_ANALYSIS_VALUES_H
#define SLIPSTREAM_ANALYSIS_VALUES_H

#include "kernel.h"

/* Fills the kernel's conditions, counters, accesses and objects. */
void compute_values(struct kernel *kernel);

#endif
