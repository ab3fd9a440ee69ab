/* Finds the private objects that a kernel can write through a pointer that is not an offset from
 * their address. */
#ifndef SLIPSTREAM_ANALYSIS_INDIRECT_STORES_H
#define SLIPSTREAM_ANALYSIS_INDIRECT_STORES_H

#include "kernel.h"

/* Sets `is_written_indirectly` in the kernel's objects. */
void find_indirect_stores(struct kernel *kernel);

/* Returns whether a pointer has been traced through an object that is written indirectly. */
bool has_lost_pointer(const struct kernel *kernel);

#endif
