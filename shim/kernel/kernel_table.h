/* The kernels that a context has launched. */
#ifndef SLIPSTREAM_KERNEL_TABLE_H
#define SLIPSTREAM_KERNEL_TABLE_H

#include "driver/context.h"
#include "kernel.h"

#define RECENT_KERNEL_BITS 6

struct kernel_table {
    void *tree;
    unsigned count;
    struct kernel *recent[1 << RECENT_KERNEL_BITS];
    struct kernel_profile other_profile; /* shared by the operations that are no launch */
};

/* A record lives until kernel_table_clear, so do not keep one across a release of the lock. */
struct kernel *kernel_find(const struct context *context, CUfunction handle);

/* Finds or creates the record, after a launch has succeeded. Returns NULL if that is not possible.
 */
struct kernel *kernel_get(struct context *context, CUfunction handle);

struct kernel_profile *kernel_get_profile(const struct context *context, CUfunction handle);

/* Returns the kernel's subject in the report, or NULL. */
struct subject *kernel_get_subject(const struct context *context, CUfunction handle);

/* Call at each launch. Reads the kernel's code, once its module's launches have paid for that.
 * May release the lock, so it returns the record anew, or NULL. */
struct kernel *kernel_check_code(struct context *context, struct kernel *kernel);

/* The same for its summary. Call at each launch that would have a use for one, until `is_analyzed`.
 */
struct kernel *kernel_analyze(struct context *context, struct kernel *kernel);

/* No batch or graph may refer to a record any more. */
void kernel_table_clear(struct context *context);

#endif
