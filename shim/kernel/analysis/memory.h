/* Follows values through the kernel's arguments and through private memory: local variables and
 * the parameters of calls. */
#ifndef SLIPSTREAM_ANALYSIS_MEMORY_H
#define SLIPSTREAM_ANALYSIS_MEMORY_H

#include "kernel.h"

typedef VECTOR(struct form *) form_list;

struct form *get_object_address(struct kernel *kernel, const struct object *object);

/* Returns the object if `address` is an offset from its address, otherwise NULL. */
const struct object *find_direct_object(const struct form *address);

/* Returns whether `access` can reach a private object that is not its direct object. */
bool is_indirect_access(const struct access *access);

/* Notes that the latest access writes the `size` bytes of `value` at `offset` from its address. */
void record_store(struct kernel *kernel, const struct access *access, unsigned offset,
                  unsigned size, struct form *value);

/* Returns the `size` bytes that the latest access reads at `offset` from its address, or NULL. */
struct form *find_loaded_value(struct kernel *kernel, const struct access *access, unsigned offset,
                               unsigned size);

/* Appends every value that an ATOM_LOAD can have, unless an indirect store writes its object.
 * Returns false if they are not known. */
bool list_loaded_values(struct kernel *kernel, const struct atom *load, form_list *values);

#endif
