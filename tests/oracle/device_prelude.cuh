// The vocabulary of generated kernels, for nvcc. host_prelude.h defines the same for the host.
#pragma once

#include "arguments.h"

#define INLINE static __device__ __forceinline__
#define NOINLINE static __device__ __noinline__

__device__ int device_symbol[SYMBOL_LENGTH], callee_symbol[SYMBOL_LENGTH];
__constant__ int constant_symbol[SYMBOL_LENGTH];
__managed__ int managed_symbol[SYMBOL_LENGTH];

#define STRUCT_KERNEL(name, body)                                                                  \
    extern "C" __global__ void name(const struct arguments in)                                     \
    {                                                                                              \
        *in.result = body(&in);                                                                    \
    }

#define FLAT_KERNEL(name, body)                                                                    \
    extern "C" __global__ void name(                                                               \
        int *p0, int *p1, int *p2, int *p3, int *p4, int *p5, const int *indexes,                  \
        const uint64_t *table, uint64_t *result, int *biased, int64_t bias, int64_t distance,      \
        int64_t l, uint64_t z, unsigned low, unsigned high, int n, int m, int k, unsigned u,       \
        unsigned v, short s, unsigned char c, signed char b)                                       \
    {                                                                                              \
        const struct arguments in = {p0,     p1,     p2,   p3,       p4, p5, indexes, table,       \
                                     result, biased, bias, distance, l,  z,  low,     high,        \
                                     n,      m,      k,    u,        v,  s,  c,       b};          \
        *result = body(&in);                                                                       \
    }

#define LOAD(type, pointer, index) (((const type *)(pointer))[index])
#define LOAD_READ_ONLY(type, pointer, index) __ldg((const type *)(pointer) + (index))
#define STORE(type, pointer, index, value) (((type *)(pointer))[index] = (type)(value))
#define STORE_VECTOR(pointer, index, value)                                                        \
    (((int4 *)(pointer))[index] = make_int4((int)(value), 1, 2, 3))
#define ATOMIC_ADD(pointer, index) atomicAdd((int *)(pointer) + (index), 1)

#define ADD(left, right) ((left) + (right))
#define SUBTRACT(left, right) ((left) - (right))
#define MULTIPLY(left, right) ((left) * (right))
#define DIVIDE(left, right) ((left) / (right))
#define REMAINDER(left, right) ((left) % (right))
#define MULTIPLY_HIGH __umulhi
#define MULTIPLY_24 __umul24
#define COUNT_BITS __popc
#define COUNT_LEADING_ZEROS __clz
#define COUNT_ITERATION() ((void)0)

INLINE unsigned get_lane_index()
{
    unsigned lane_index;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane_index));
    return lane_index;
}

template <typename Value> INLINE Value exchange_in_shared_memory(Value value)
{
    __shared__ Value values[1024];
    unsigned index = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;

    values[index] = value;
    __syncthreads();
    value = values[index ^ 1];
    __syncthreads();
    return value;
}

// Both give `value` as the thread computes it whose index in the block differs in bit 0.
#define EXCHANGE_IN_SHARED_MEMORY(value) exchange_in_shared_memory(value)
#define EXCHANGE_BY_SHUFFLE(value) __shfl_xor_sync(~0U, value, 1)
