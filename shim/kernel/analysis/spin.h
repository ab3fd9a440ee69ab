/* Finds the loops that can wait for another agent's write to global memory. */
#ifndef SLIPSTREAM_ANALYSIS_SPIN_H
#define SLIPSTREAM_ANALYSIS_SPIN_H

#include "kernel.h"

/* Needs `may_be_global` in each access. */
bool may_spin(struct kernel *kernel);

#endif
