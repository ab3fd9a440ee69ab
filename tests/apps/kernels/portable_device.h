/* The kernel vocabulary, for nvcc. */
#ifndef APPS_PORTABLE_DEVICE_H
#define APPS_PORTABLE_DEVICE_H

#include <stdio.h>

#define KERNEL(name, ...) extern "C" __global__ void name(EACH(DECLARE, COMMA, __VA_ARGS__))
#define DEVICE_VARIABLE(type, name) __device__ type name
#define MANAGED_VARIABLE(type, name) __managed__ type name
#define USES_PRINT() static_assert(true, "the compiler sees for itself")

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)
#define PRINT printf
#define TRAP() __trap()
#define STORE_TO_BAD_ADDRESS() (*(volatile int *)(uintptr_t)(8 + 4 * threadIdx.x) = 1)

/* For a word that the host or another kernel uses at the same time. */
#define PEEK(word) (*(const volatile int *)(word))
#define POST(word, value) (*(volatile int *)(word) = (value), __threadfence_system())
#define ATOMIC_READ(word) atomicAdd(word, 0)
#define TEXTURE_FETCH(texture, index) tex1Dfetch<int>(texture, index)
#define CALLEE static __device__ __noinline__

static __device__ __forceinline__ uint64_t device_now_ns(void)
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now) : : "memory");
    return now;
}

static __device__ __forceinline__ uint64_t get_grid_id(void)
{
    uint64_t id;
    asm volatile("mov.u64 %0, %%gridid;" : "=l"(id));
    return id;
}

#define GRID_ID get_grid_id()
#define NOW_NS device_now_ns()

/* The driver passes the workspace of a cooperative launch in these registers. */
static __device__ __forceinline__ bool is_cooperative(void)
{
    unsigned high, low;
    asm volatile("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
    return high || low;
}

#define IS_COOPERATIVE is_cooperative()

static __device__ __forceinline__ unsigned get_cluster_width(void)
{
    unsigned width = 1;
#if __CUDA_ARCH__ >= 900
    asm volatile("mov.u32 %0, %%cluster_nctaid.x;" : "=r"(width));
#endif
    return width;
}

#define CLUSTER_WIDTH get_cluster_width()

static __device__ __forceinline__ void prefetch_tensor_map(const void *map)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("prefetch.tensormap [%0];" : : "l"(map));
#endif
}

#define PREFETCH_TENSOR_MAP(map) prefetch_tensor_map(map)

#define SPIN_UNTIL(condition, limit_ns)                                                            \
    for (uint64_t start = device_now_ns(); !(condition) && device_now_ns() - start < (limit_ns);)  \
    __nanosleep(200)

#define DELAY(microseconds) SPIN_UNTIL((microseconds) == 0, (microseconds) * UINT64_C(1000))
#define AWAIT(condition) SPIN_UNTIL(condition, PATIENCE_NS)

#endif
