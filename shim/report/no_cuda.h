/* Reports from processes that did nothing on the GPU.
 *
 * Every helper of a script or a launcher inherits the preload and the setting. So only the
 * outermost process speaks, and it replaces no file. */
#ifndef SLIPSTREAM_NO_CUDA_H
#define SLIPSTREAM_NO_CUDA_H

#include "format/summary.h"

/* Call early in a process that may be asked for a report. */
void no_cuda_prepare_report(void);

void no_cuda_write_report(const char *pattern, struct summary *summary);

#endif
