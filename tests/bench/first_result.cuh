// The least that a CUDA program does: allocate, launch, wait, read back and free.
#pragma once

#include "check.cuh"

static __global__ void store(int *target, int value)
{
    *target = value;
}

inline int first_result()
{
    int *target, result;

    CHECK(cudaMalloc(&target, sizeof result));
    store<<<1, 1>>>(target, 42);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpy(&result, target, sizeof result, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(target));
    return result;
}
