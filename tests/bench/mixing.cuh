// A kernel of adjustable length, for programs that are built as legacy code and as its rewrite.
#pragma once

#include "check.cuh"

#ifdef REWRITE
constexpr bool IS_REWRITE = true;
#else
constexpr bool IS_REWRITE = false;
#endif

constexpr int BLOCK = 256;

static __global__ void mix(unsigned *state, const unsigned *input, int size, int round_count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i >= size)
        return;

    unsigned word = state[i] + input[i] + i;

    for (int round = 0; round < round_count; round++)
        word = (word ^ word >> 15) * 0x2c1b3c6d + 1;
    state[i] = word;
}

inline void launch_mix(cudaStream_t stream, unsigned *state, const unsigned *input, int size,
                       int round_count = 1)
{
    mix<<<(size + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(state, input, size, round_count);
}

// Returns zeroed device memory.
inline unsigned *allocate_words(int size)
{
    unsigned *words;

    CHECK(cudaMalloc(&words, size * sizeof *words));
    CHECK(cudaMemset(words, 0, size * sizeof *words));
    return words;
}
