/* For test programs that use the CUDA runtime. */
#pragma once

#include "expect.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

#define CUDA(call) expect_cuda(call, __FILE__, __LINE__)

enum { EXIT_NO_GPU = 77 };

static inline void expect_cuda(cudaError_t status, const char *file, int line)
{
    if (status != cudaSuccess)
        give_up("%s:%d: %s", file, line, cudaGetErrorName(status));
}

static inline void require_gpu(void)
{
    int devices;

    if (cudaGetDeviceCount(&devices) != cudaSuccess)
        exit(EXIT_NO_GPU);
}

/* Takes "host", "parallel" or "device". */
static inline slip_exec policy_named(const char *name)
{
    if (strcmp(name, "host") == 0)
        return slip_host();
    if (strcmp(name, "parallel") == 0)
        return slip_host_parallel(3);
    EXPECT(strcmp(name, "device") == 0);
    require_gpu();
    return slip_on(cudaStreamPerThread);
}

static inline void *on_device(size_t size)
{
    void *memory;

    CUDA(cudaMalloc(&memory, size));
    return memory;
}

static inline void *pinned(size_t size)
{
    void *memory = NULL;

    CUDA(cudaMallocHost(&memory, size));
    return memory;
}
