// One kernel for each kind of line that `slipstream inspect` prints.
#include <cstdio>

namespace solver
{
__constant__ float factors[16];
}
__managed__ int managed_count;
__device__ void (*callback)(float *);

__global__ void scale(int count, const float *input, float *output)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        output[index] += solver::factors[index % 16] * (input[index] + input[2 * index]);
}

extern "C" __global__ void f()
{
}

__global__ void count_calls()
{
    managed_count = 1;
}

__global__ void clear_rows(float **rows)
{
    rows[blockIdx.x][threadIdx.x] = 0;
}

__global__ void decode_pointer(const unsigned *handles)
{
    *reinterpret_cast<int *>(static_cast<size_t>(*handles) << 8) = 0;
}

__global__ void wait_for_flag(volatile int *flag)
{
    while (!*flag) {
    }
}

__global__ void print_and_trap()
{
    printf("failed\n");
    __trap();
}

__global__ void store_grid_id(unsigned long long *output)
{
    asm volatile("mov.u64 %0, %%gridid;" : "=l"(*output));
}

__global__ void fetch_texel(cudaTextureObject_t texture, float *output)
{
    *output = tex1Dfetch<float>(texture, 0);
}

__global__ void call_callback(float *data)
{
    callback(data);
}

int main()
{
    std::puts("the program ran");
}
