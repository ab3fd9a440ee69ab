// Heat flow on a plate of 16K cells whose rim changes temperature: a new argument every step. The
// legacy arm also waits after every step.
#include <cmath>
#include <thread>
#include <unistd.h>
#include <utility>

#include "check.cuh"
#include "checksum.cuh"
#include "patched_graph.cuh"
#include "timing.cuh"
#include "workload.cuh"

constexpr int TILE = 16;

__global__ void diffuse(const double *now, double *next, int side, double rim)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int i = row * side + column;

    if (row >= side || column >= side)
        return;
    if (row == 0 || column == 0 || row == side - 1 || column == side - 1)
        next[i] = rim;
    else
        next[i] = 0.2 * (now[i] + now[i - 1] + now[i + 1] + now[i - side] + now[i + side]);
}

#ifdef PINNED_FLAG
constexpr int STEPS_PER_CHECK = 100;

__global__ void flag_overheating(const double *cell, int *flag)
{
    *flag = *cell > 1;
}
#endif

int main(int argc, char **argv)
{
    Workload work = parse_workload(argc, argv, {50000, 16 << 10});
    int side = static_cast<int>(std::sqrt(work.size));
    int cells = side * side, tiles = (side + TILE - 1) / TILE;
    dim3 grid(tiles, tiles), block(TILE, TILE);
    double *now, *next, rim = 0, centre = 0;
    Checksum checksum;

#ifdef IDLE_THREAD
    std::thread(pause).detach();
#endif
#ifdef PINNED_FLAG
    int *flag;

    CHECK(cudaMallocHost(&flag, sizeof *flag));
#endif
    CHECK(cudaMalloc(&now, cells * sizeof(double)));
    CHECK(cudaMalloc(&next, cells * sizeof(double)));
    CHECK(cudaMemset(now, 0, cells * sizeof(double)));

    auto launch = [&] {
        diffuse<<<grid, block>>>(now, next, side, rim);
        CHECK(cudaGetLastError());
    };
#ifdef GRAPH
    void *arguments[] = {&now, &next, &side, &rim};
    PatchedGraph graph({reinterpret_cast<void *>(diffuse), grid, block, 0, arguments, nullptr});
#endif

    time_loop(work.iterations, [&](int steps) {
        for (int step = 0; step < steps; step++) {
            rim = std::sin(0.001 * step);
#if defined(GRAPH)
            if (step < steps - steps % PatchedGraph::LAUNCHES)
                graph.add_launch();
            else
                launch();
#elif defined(REWRITE)
            launch();
#else
            launch();
            CHECK(cudaDeviceSynchronize());
#endif
            std::swap(now, next);
#ifdef PINNED_FLAG
            if (step % STEPS_PER_CHECK == 0) {
                flag_overheating<<<1, 1>>>(now + side + 1, flag);
                CHECK(cudaDeviceSynchronize());
                checksum.add(*flag);
            }
#endif
        }
        CHECK(cudaMemcpy(&centre, now + side / 2 * (side + 1), sizeof centre,
                         cudaMemcpyDeviceToHost));
    });

    checksum.add_device_array(now, cells);
    std::printf("centre %.17g\n", centre);
    checksum.print();
    CHECK(cudaFree(now));
    CHECK(cudaFree(next));
}
