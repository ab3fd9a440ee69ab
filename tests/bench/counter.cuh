// A counter in device memory, for benchmarks whose kernel should take the minimum time.
#pragma once

#include "check.cuh"

static __global__ void increment(int *counter)
{
    ++*counter;
}

// The counter belongs to the current context, and starts at 0.
inline int *create_counter()
{
    int *counter;

    CHECK(cudaMalloc(&counter, sizeof *counter));
    CHECK(cudaMemset(counter, 0, sizeof *counter));
    return counter;
}

inline int read_counter(const int *counter)
{
    int count;

    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost));
    return count;
}

inline void launch_and_wait(int *counter, int step_count)
{
    for (int step = 0; step < step_count; step++) {
        increment<<<1, 1>>>(counter);
        CHECK(cudaDeviceSynchronize());
    }
}
