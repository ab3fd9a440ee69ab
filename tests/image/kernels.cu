/* A kernel for each trait and each form of call. They are compiled and never run. */
#include <assert.h>
#include <stdio.h>

#define KERNEL extern "C" __global__ void

struct large_argument {
    int values[64];
};

static __device__ __forceinline__ unsigned long long read_grid_id()
{
    unsigned long long grid_id;
    asm volatile("mov.u64 %0, %%gridid;" : "=l"(grid_id));
    return grid_id;
}

__device__ __noinline__ int add_grid_id(int value)
{
    return value + (int)read_grid_id();
}

__device__ __noinline__ int add_grid_id_recursively(int value)
{
    return value > 1 ? add_grid_id_recursively(value - 1) ^ add_grid_id_recursively(value - 2)
                     : add_grid_id(value);
}

__device__ __noinline__ int square_value(int value)
{
    return value * value;
}

__device__ __noinline__ int trap_if_zero(int value)
{
    if (value == 0)
        __trap();
    return value;
}

__device__ int (*function_table[])(int) = {square_value, trap_if_zero, add_grid_id};

KERNEL store_constant(int *data)
{
    data[threadIdx.x] = 1;
}

KERNEL index_argument(int *data, const __grid_constant__ large_argument argument)
{
    *data = argument.values[*data];
}

KERNEL divide_doubles(double *data)
{
    *data = data[1] / data[2];
}

KERNEL call_harmless_function(int *data)
{
    *data = square_value(*data);
}

KERNEL call_heap_functions(void **data)
{
    free(*data);
    *data = malloc(4);
}

KERNEL call_printf(int *data)
{
    printf("trap; %%gridid %d", *data);
}

KERNEL store_grid_id(unsigned long long *data)
{
    *data = read_grid_id();
}

KERNEL accumulate_grid_id(unsigned long long *data)
{
    data[threadIdx.x] += read_grid_id();
}

KERNEL multiply_grid_id_high_word(unsigned *data)
{
    data[threadIdx.x] *= (unsigned)(read_grid_id() >> 32);
}

KERNEL store_graph_exec(unsigned long long *data)
{
    asm volatile("mov.u64 %0, %%current_graph_exec;" : "=l"(*data));
}

KERNEL call_grid_id_function(int *data)
{
    *data = add_grid_id(*data);
}

KERNEL call_recursive_function(int *data)
{
    *data = add_grid_id_recursively(*data);
}

KERNEL execute_trap(int *data)
{
    if (*data)
        __trap();
}

KERNEL execute_breakpoint(int *data)
{
    if (*data)
        __brkpt();
}

KERNEL assert_nonzero(int *data)
{
    assert(*data);
}

KERNEL call_trapping_function(int *data)
{
    *data = trap_if_zero(*data);
}

KERNEL call_indirectly(int *data)
{
    *data = function_table[*data](data[1]);
}
