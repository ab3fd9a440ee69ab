/* Kernels whose summaries tests/analysis.bats knows. They are only compiled. */
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>

#define KERNEL extern "C" __global__ void

static __device__ int get_index()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL copy_guarded(int *output, const int *input, int count, int unused)
{
    if (int index = get_index(); index < count)
        output[index] = input[index] + unused;
}

KERNEL copy_neighbors(int *output, const int *input, int count)
{
    int index = get_index();
    if (index > 0 && index < count - 1)
        output[index] = input[index - 1] + input[index + 1];
}

KERNEL copy_clamped(int *output, const int *input, int count)
{
    int index = get_index();
    output[min(index, count - 1)] = input[max(0, min(count - 1, index - 3))];
}

KERNEL copy_wrapped(int *output, const int *input, const int *table, unsigned count)
{
    unsigned hash = get_index() * 2654435761U;
    output[get_index() / count] = input[hash % count] + table[hash & 63];
}

KERNEL copy_if_present(int *output, const int *optional)
{
    output[threadIdx.x] = optional ? optional[threadIdx.x] : 0;
}

KERNEL apply_stencil(int *output, const int *input, int side)
{
    int column = get_index(), row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= side || column >= side || row == 0 || row == side - 1)
        return;
    output[row * side + column] =
        input[(row - 1) * side + column] + input[(row + 1) * side + column];
}

/* The loop and the neighbors are those of a Kokkos range over a square grid. */
KERNEL apply_flat_stencil(int *output, const int *input, int side, unsigned end)
{
    unsigned stride = gridDim.x * blockDim.x;
    for (unsigned work = get_index(); work < end;
         work = work < end - stride ? work + stride : end) {
        int index = work, row = index / side, column = index % side;
        output[index] = (column > 0 ? input[index - 1] : 0) +
                        (column < side - 1 ? input[index + 1] : 0) +
                        (row > 0 ? input[index - side] : 0);
    }
}

KERNEL stride_by_grid(int *data, int count)
{
    int stride = gridDim.x * blockDim.x;
    for (int index = get_index(); index < count; index += stride)
        data[index]++;
}

KERNEL stride_by_constant(int *data, int count)
{
    for (int index = threadIdx.x; index < count; index += 32)
        data[index]++;
}

KERNEL stride_with_size(int *data, size_t count)
{
    for (size_t index = get_index(); index < count; index += (size_t)gridDim.x * blockDim.x)
        data[index]++;
}

KERNEL sum_rows(int *sums, const int *matrix, int width)
{
    int sum = 0;
    for (int column = 0; column < width; column++)
        sum += matrix[threadIdx.x * width + column];
    sums[threadIdx.x] = sum;
}

KERNEL walk_backward(int *data, int count)
{
    for (int index = count - 1; index >= 0; index--)
        data[index] = index;
}

KERNEL gather(int *output, const int *input, const int *indexes)
{
    output[threadIdx.x] = input[indexes[threadIdx.x] - 1L];
}

KERNEL gather_checked(int *output, const int *input, const unsigned *indexes, unsigned count)
{
    if (unsigned index = indexes[threadIdx.x]; index < count)
        output[threadIdx.x] = input[index];
}

KERNEL multiply_sparse(int *output, const int *row_starts, const int *values)
{
    for (int index = row_starts[threadIdx.x]; index < row_starts[threadIdx.x + 1]; index++)
        output[threadIdx.x] += values[index];
}

KERNEL write_with_bias(int *data, ptrdiff_t bias, const int *indexes)
{
    (data + bias)[*indexes] = 0;
}

KERNEL write_selected(int *first, int *second)
{
    (threadIdx.x < 8 ? first : second)[threadIdx.x] = 0;
}

KERNEL write_selected_by_distance(int *first, int *second, const int *indexes)
{
    (first + (second - first) * (threadIdx.x >= 8))[*indexes] = 0;
}

KERNEL swap_buffers(int *first, int *second, int count)
{
#pragma unroll 1
    for (int step = 0; step < count; step++) {
        first[threadIdx.x] = second[threadIdx.x] + 1;
        int *other = first;
        first = second;
        second = other;
    }
}

struct pointer_array {
    int *items[3];
};

KERNEL write_argument_array(const __grid_constant__ pointer_array pointers)
{
    pointers.items[blockIdx.x % 3][threadIdx.x] = 0;
}

KERNEL write_local_array(int *first, int *second, int *third)
{
    int *pointers[] = {first, second, third};
    pointers[blockIdx.x % 3][threadIdx.x] = 0;
}

struct view {
    int *data;
    int count;
};

static __device__ __noinline__ int *get_element(const view &span, int index)
{
    return span.data + min(index, span.count - 1);
}

KERNEL write_through_call(view span, int repeat_count)
{
    for (int repeat = 0; repeat < repeat_count; repeat++)
        *get_element(span, get_index()) += repeat;
}

KERNEL write_loaded_pointer(int **pointers)
{
    *pointers[threadIdx.x] = 0;
}

KERNEL write_shuffled_pointer(int *data)
{
    *(int *)__shfl_xor_sync(~0U, (unsigned long long)(data + threadIdx.x), 1) = 0;
}

static __device__ __noinline__ void increment(int *value)
{
    ++*value;
}

KERNEL write_generic(int *data)
{
    __shared__ int tile[32];
    increment(&tile[threadIdx.x]);
    increment(threadIdx.x == 0 ? data : tile);
}

__constant__ int coefficients[16];
__device__ int counters[64];
__managed__ int total;

KERNEL use_symbols()
{
    counters[threadIdx.x] = coefficients[threadIdx.x % 16];
    increment(&total);
}

KERNEL poll_volatile(volatile int *flag)
{
    while (*flag == 0) {
    }
}

KERNEL poll_with_fence(int *flag)
{
    while (*flag == 0)
        __threadfence();
}

KERNEL poll_with_timeout(volatile int *flag)
{
    for (int attempt = 0; attempt < 1000 && *flag == 0; attempt++) {
    }
}

KERNEL poll_through_shared(int *flag)
{
    __shared__ volatile int state;
    state = 0;
    do {
        __syncthreads();
        if (threadIdx.x == 0 && atomicAdd(flag, 0) != 0)
            state = 1;
        __syncthreads();
    } while (state == 0);
}

KERNEL count_atomically(int *counter, int count)
{
    for (int index = 0; index < count; index++)
        counter[1] += atomicAdd(counter, 1);
}

KERNEL synchronize_grid()
{
    cooperative_groups::this_grid().sync();
}

KERNEL print_and_assert(int value)
{
    printf("%d\n", value);
    assert(value != 0);
}

KERNEL read_texture(float *output, cudaTextureObject_t texture)
{
    *output = tex1Dfetch<float>(texture, threadIdx.x);
}

KERNEL allocate_memory(void **output)
{
    *output = malloc(8);
}
