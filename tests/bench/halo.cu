// A stencil on two ranks that share one GPU, with a wait after every kernel. Every 16th step they
// exchange halos through buffers that are exported by IPC, as an MPI library does within a node.
#include <atomic>
#include <new>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#include "check.cuh"
#include "checksum.cuh"
#include "timing.cuh"
#include "workload.cuh"

constexpr int RANK_COUNT = 2;
constexpr int HALO_CELLS = 16; // Also the number of steps between exchanges.
constexpr int BLOCK_THREADS = 256;

// Lies in memory that both ranks map.
struct Communicator {
    cudaIpcMemHandle_t handles[RANK_COUNT];
    std::atomic<int> barrier_counts[RANK_COUNT];

    void wait_at_barrier(int rank)
    {
        for (int count = ++barrier_counts[rank]; barrier_counts[1 - rank] < count;)
            continue;
    }
};

__global__ void diffuse(const double *now, double *next, int cell_count, double source)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < cell_count)
        next[i] = i > 0 && i < cell_count - 1 ? (now[i - 1] + now[i] + now[i + 1]) / 3 : source;
}

__global__ void copy_halo(double *to, const double *from)
{
    to[threadIdx.x] = from[threadIdx.x];
}

static double *allocate_cells(int cell_count)
{
    double *cells;

    CHECK(cudaMalloc(&cells, cell_count * sizeof *cells));
    CHECK(cudaMemset(cells, 0, cell_count * sizeof *cells));
    return cells;
}

struct Rank {
    Communicator &communicator;
    int index, cell_count;
    double *now, *next, *own_halo, *peer_halo = nullptr;

    Rank(Communicator &communicator, int index, int cell_count)
        : communicator(communicator), index(index), cell_count(cell_count),
          now(allocate_cells(cell_count)), next(allocate_cells(cell_count)),
          own_halo(allocate_cells(HALO_CELLS))
    {
        CHECK(cudaIpcGetMemHandle(&communicator.handles[index], own_halo));
        communicator.wait_at_barrier(index);
        CHECK(cudaIpcOpenMemHandle(reinterpret_cast<void **>(&peer_halo),
                                   communicator.handles[1 - index],
                                   cudaIpcMemLazyEnablePeerAccess));
    }

    void copy_and_wait_for_peer(double *to, const double *from)
    {
        copy_halo<<<1, HALO_CELLS>>>(to, from);
        CHECK(cudaDeviceSynchronize());
        communicator.wait_at_barrier(index);
    }

    // Rank 0 has the left part of the domain.
    void run_steps(int step_count)
    {
        int sent_offset = index ? HALO_CELLS : cell_count - 2 * HALO_CELLS;
        int received_offset = index ? 0 : cell_count - HALO_CELLS;

        for (int step = 1; step <= step_count; step++) {
            diffuse<<<(cell_count + BLOCK_THREADS - 1) / BLOCK_THREADS, BLOCK_THREADS>>>(
                now, next, cell_count, step % 100 + index);
            CHECK(cudaDeviceSynchronize());
            std::swap(now, next);
            if (step % HALO_CELLS != 0)
                continue;
            copy_and_wait_for_peer(own_halo, now + sent_offset);
            copy_and_wait_for_peer(now + received_offset, peer_halo);
        }
    }
};

int main(int argc, char **argv)
{
    Workload work = parse_workload(argc, argv, {8000, 16 << 10});
    void *shared = mmap(nullptr, sizeof(Communicator), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = shared == MAP_FAILED ? -1 : (new (shared) Communicator{}, fork());

    if (child < 0) {
        std::perror("halo: starting the second rank");
        return EXIT_FAILURE;
    }

    Rank rank(*static_cast<Communicator *>(shared), child == 0,
              std::max(work.size, 4 * HALO_CELLS));
    Checksum checksum;
    int status = 0;

    if (child == 0) {
        rank.run_steps(work.iterations);
        return EXIT_SUCCESS;
    }
    time_cold_loop([&] {
        rank.run_steps(work.iterations);
        checksum.add_device_array(rank.now, rank.cell_count);
    });
    checksum.print();
    return waitpid(child, &status, 0) == child && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
