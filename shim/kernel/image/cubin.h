/* Reads a cubin: an ELF file of machine code. */
#ifndef SLIPSTREAM_IMAGE_CUBIN_H
#define SLIPSTREAM_IMAGE_CUBIN_H

#include "name_table.h"

/* Returns the size of the cubin at the start of `bytes`, or 0 if there is none. Reads only the ELF
 * header: a cubin ends with its section and program header tables. */
size_t cubin_get_size(struct bytes bytes);

/* Returns the architecture as 10 * major + minor, or 0 for an unknown ABI. */
int cubin_get_architecture(struct bytes cubin);

/* Inserts each kernel's traits into `kernels`. Returns false if the cubin cannot be read. */
bool cubin_read_kernels(struct bytes cubin, struct name_table *kernels);

#endif
