/* Applies a kernel's summary to one launch, to find who can observe its accesses. */
#ifndef SLIPSTREAM_LAUNCH_EXPOSURE_H
#define SLIPSTREAM_LAUNCH_EXPOSURE_H

#include "kernel.h"
#include "memory/exposure.h"

/* `arguments` are packed, or NULL if they are unknown. */
struct launch_exposure kernel_find_exposure(struct kernel *kernel,
                                            const struct launch_config *config,
                                            const void *arguments);

#endif
