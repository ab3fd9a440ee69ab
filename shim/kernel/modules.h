/* The images of the program's modules and libraries, by any driver handle that leads to one. The
 * table is process-wide, and has its own lock. Reading an image takes long, so hold no other. */
#ifndef SLIPSTREAM_MODULES_H
#define SLIPSTREAM_MODULES_H

#include "analysis/summary.h"
#include "image/image.h"

#include <cuda.h>

/* `owner` is the context that a handle ends with, or NULL if it belongs to none. */

/* Takes ownership of `image`, which is NULL if it cannot be read. */
void module_add(const void *handle, CUcontext owner, struct image *image);

/* `alias` is a kernel, function or module that the program has obtained from `handle`. */
void module_add_alias(const void *handle, const void *alias, CUcontext owner);

/* Removes a module or library, with its aliases. */
void module_remove(const void *handle);
void modules_remove_context(CUcontext owner);

struct code_query {
    const void *kernel, *module; /* either handle may lead to the image */
    struct image_target target;
    const char *symbol;
};

/* Call at a launch of the kernel. Stores its kernel_trait bits and returns true, or returns false
 * if the launches so far have not paid for reading the module. If neither handle is known, it
 * searches the fatbins of the loaded objects. */
bool module_read_traits(const struct code_query *query, unsigned *traits);

/* Likewise for the kernel's summary, once its traits have been read. Stores NULL for an unknown
 * kernel. The analysis itself runs without the table's lock. */
bool module_summarize_kernel(const struct code_query *query, struct kernel_summary **summary);

#endif
