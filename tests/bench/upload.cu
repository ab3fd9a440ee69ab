// Parameters passed as old code passes them: upload a small struct, run a kernel, wait.
#include "check.cuh"
#include "checksum.cuh"
#include "timing.cuh"
#include "workload.cuh"

constexpr int BLOCK = 256;

struct Parameters {
    unsigned factor, offset, slope, mask;
};

// The factor is odd, so one stale or early upload changes every later state.
__global__ void apply(unsigned *states, int size, const Parameters *parameters)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < size)
        states[i] = (states[i] ^ parameters->mask) * parameters->factor + parameters->offset +
                    parameters->slope * i;
}

int main(int argc, char **argv)
{
    Workload work = parse_workload(argc, argv, {25000, 16 << 10});
    unsigned *states, last = 0;
    Parameters *device_parameters;
    Checksum checksum;

    CHECK(cudaMalloc(&states, work.size * sizeof *states));
    CHECK(cudaMalloc(&device_parameters, sizeof(Parameters)));
    CHECK(cudaMemset(states, 0, work.size * sizeof *states));

    time_loop(work.iterations, [&](unsigned steps) {
        for (unsigned step = 0; step < steps; step++) {
            Parameters parameters = {2 * step + 1664525, step, step % 7, step * 0x9e3779b9};

            CHECK(cudaMemcpy(device_parameters, &parameters, sizeof parameters,
                             cudaMemcpyHostToDevice));
            apply<<<(work.size + BLOCK - 1) / BLOCK, BLOCK>>>(states, work.size, device_parameters);
            CHECK(cudaGetLastError());
            CHECK(cudaDeviceSynchronize());
        }
        CHECK(cudaMemcpy(&last, states + work.size - 1, sizeof last, cudaMemcpyDeviceToHost));
    });

    checksum.add_device_array(states, work.size);
    std::printf("last %u\n", last);
    checksum.print();
    CHECK(cudaFree(states));
    CHECK(cudaFree(device_parameters));
}
