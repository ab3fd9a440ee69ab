/* Runs instrumented kernels on the GPU, and checks what they access. For one context and one
 * thread. Any error of the driver ends the process. */
#ifndef ORACLE_TRACER_H
#define ORACLE_TRACER_H

#include "prediction.h"
#include "ptx_image.h"

#include <cuda.h>

/* Loads an instrumented copy of `image`. */
CUlibrary load_traced_library(struct ptx_image image);

/* Call it before every launch of a kernel of `library`. */
void start_trace(CUlibrary library);

struct traced_launch {
    CUlibrary library;
    const char *kernel_name;
    const struct kernel_summary *summary;
    struct launch_values values;
};

/* Waits for the launch, and stores the number of its accesses. Returns false if one was
 * mispredicted. */
bool check_trace(const struct traced_launch *launch, size_t *access_count);

#endif
