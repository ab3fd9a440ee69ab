// A convergence test as old code writes it: clear a counter, run a kernel, read the counter back.
#include "check.cuh"
#include "checksum.cuh"
#include "timing.cuh"
#include "workload.cuh"

constexpr int BLOCK = 256;

__global__ void advance(unsigned *states, int size, int *count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bool is_high = false;

    if (i < size) {
        states[i] = states[i] * 1664525 + 2 * i + 1;
        is_high = states[i] >> 31;
    }
    int high_in_block = __syncthreads_count(is_high);
    if (threadIdx.x == 0)
        atomicAdd(count, high_in_block);
}

int main(int argc, char **argv)
{
    Workload work = parse_workload(argc, argv, {20000, 16 << 10});
    unsigned *states;
    int *device_count, count = 0;
    Checksum checksum;

    CHECK(cudaMalloc(&states, work.size * sizeof *states));
    CHECK(cudaMalloc(&device_count, sizeof count));
    CHECK(cudaMemset(states, 0, work.size * sizeof *states));

    time_loop(work.iterations, [&](int steps) {
        for (int step = 0; step < steps; step++) {
            CHECK(cudaMemset(device_count, 0, sizeof count));
            advance<<<(work.size + BLOCK - 1) / BLOCK, BLOCK>>>(states, work.size, device_count);
            CHECK(cudaGetLastError());
            CHECK(cudaMemcpy(&count, device_count, sizeof count, cudaMemcpyDeviceToHost));
            checksum.add(count);
        }
    });

    checksum.add_device_array(states, work.size);
    std::printf("count %d\n", count);
    checksum.print();
    CHECK(cudaFree(states));
    CHECK(cudaFree(device_count));
}
