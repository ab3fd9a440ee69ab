/* The decompressed PTX of a module, with an index of its functions. Immutable, reference-counted,
 * and independent of the image from which it came. All functions are thread-safe. */
#ifndef SLIPSTREAM_IMAGE_PTX_MODULE_H
#define SLIPSTREAM_IMAGE_PTX_MODULE_H

#include <stddef.h>

struct container_entry;
struct ptx_index;
struct ptx_module;

struct summary_failure {
    char text[128]; /* why the kernel is unknown, such as "indirect call in `function`" */
};

/* Copies `reason`, truncated if it is too long. */
void set_failure(struct summary_failure *failure, const char *reason);

/* Returns a module with one reference, or NULL if the PTX `entry` cannot be read. */
struct ptx_module *ptx_module_create(const struct container_entry *entry);

/* Adds a reference, and returns `module`. */
struct ptx_module *ptx_module_retain(struct ptx_module *module);

/* Accepts NULL. */
void ptx_module_release(struct ptx_module *module);

/* Returns the bytes of memory that `module` holds. */
size_t ptx_module_get_size(const struct ptx_module *module);

const struct ptx_index *ptx_module_get_index(const struct ptx_module *module);

/* Returns the name of the kernel with this `index`, counted from 0, or NULL after the last one. The
 * name is valid as long as `module`. */
const char *ptx_module_get_kernel_name(const struct ptx_module *module, size_t index);

#endif
