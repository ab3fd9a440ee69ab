/* The output of the script `compile`: the same kernels as PTX and as host code. */
#ifndef ORACLE_GENERATED_MODULE_H
#define ORACLE_GENERATED_MODULE_H

#include "host_thread.h"
#include "prediction.h"
#include "ptx_image.h"

struct generated_module {
    struct ptx_image image;
    void *host_library;
};

struct generated_kernel {
    const char *name;
    host_kernel *host_code;
    uint64_t seed;
};

/* Ends the process if a file in `directory` cannot be loaded. */
struct generated_module open_generated_module(const char *directory);

/* Returns false after the last kernel. */
bool get_generated_kernel(const struct generated_module *module, size_t index,
                          struct generated_kernel *kernel);

/* The result refers to `launch`. */
struct launch_values get_launch_values(const struct launch *launch);

struct interval get_buffer_interval(const struct memory_layout *memory, enum buffer buffer);

/* Prints the arguments on stderr. */
void describe_arguments(const struct arguments *arguments);

#endif
