/* Starting CUDA, loading kernels and launching them, on either driver. */
#ifndef APPS_GPU_H
#define APPS_GPU_H

#include <cuda.h>

#include "check.h"
#include "kernels/kernels.h"

enum { BLOCK_THREADS = 64 };

/* Makes the first device's primary context current. */
CUcontext gpu_start(void);

int gpu_count_devices(void);

/* Returns a context on device `index` modulo the device count: the primary one if `index` is below
 * that count, and otherwise a new one. The current context does not change. */
CUcontext gpu_open_context(int index);

bool gpu_is_stand_in(void);
int gpu_attribute(CUdevice_attribute attribute);

/* Returns whether WITH_PTX is set in the environment. Only then do kernels have a summary. */
bool gpu_loads_ptx(void);

CUmodule gpu_load(const struct image *image);
CUfunction gpu_function(CUmodule module, const char *name);

/* The arguments are the addresses of the kernel's arguments. */
#define LAUNCH_BLOCKS(function, blocks, stream, ...)                                               \
    CHECK(cuLaunchKernel(function, blocks, 1, 1, BLOCK_THREADS, 1, 1, 0, stream,                   \
                         (void *[]){__VA_ARGS__}, NULL))
#define LAUNCH(function, stream, ...) LAUNCH_BLOCKS(function, 1, stream, __VA_ARGS__)

#endif
