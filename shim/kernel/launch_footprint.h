/* Applies a kernel's summary to one launch, to find the bytes that it accesses. */
#ifndef SLIPSTREAM_LAUNCH_FOOTPRINT_H
#define SLIPSTREAM_LAUNCH_FOOTPRINT_H

#include "kernel.h"
#include "memory/footprint.h"

/* Returns NULL if the launch has none. The result is valid until the kernel's next lookup. */
const struct footprint *kernel_find_footprint(const struct context *context,
                                              const struct kernel *kernel,
                                              const struct launch_config *config,
                                              const void *arguments);

/* Finds the managed memory that the launch may sweep, in ranges that are worth a prefetch. Returns
 * false if there is none. */
bool kernel_find_managed_ranges(const struct kernel *kernel, const struct launch_config *config,
                                const void *arguments, struct range_set *managed);

#endif
