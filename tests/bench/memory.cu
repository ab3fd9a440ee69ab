// Temporaries from each allocator, and small uploads. The rewrite allocates once.
#include <cstdint>
#include <numeric>
#include <vector>

#include "cases.cuh"
#include "checksum.cuh"
#include "mixing.cuh"
#include "timing.cuh"

constexpr int MIB_WORDS = 1 << 18;

// Times step_count calls of run_step(step, result), each of which updates the first BLOCK words.
template <typename Step> static void time_steps(int step_count, Step run_step)
{
    unsigned *result = allocate_words(BLOCK);
    Checksum checksum;

    launch_mix(nullptr, result, result, BLOCK);
    time_cold_loop([&] {
        for (int step = 0; step < step_count; step++)
            run_step(step, result);
        checksum.add_device_array(result, BLOCK);
    });
    checksum.print();
}

static void use_temporary(unsigned *temporary, int size, unsigned *result)
{
    CHECK(cudaMemsetAsync(temporary, 1, size * sizeof *temporary));
    launch_mix(nullptr, temporary, temporary, size);
    launch_mix(nullptr, result, temporary + size - BLOCK, BLOCK);
}

static void time_varying_temporaries()
{
    unsigned *buffer = nullptr;
    int capacity = 0;

    time_steps(600, [&](int step, unsigned *result) {
        int size = MIB_WORDS + step * 7919 % 1500 * 1000;

        if (!IS_REWRITE || size > capacity) {
            CHECK(cudaFree(buffer));
            capacity = IS_REWRITE ? 2 * size : size;
            CHECK(cudaMalloc(&buffer, capacity * sizeof *buffer));
        }
        use_temporary(buffer, size, result);
    });
}

static void time_async_temporaries()
{
    std::uint64_t threshold = UINT64_MAX;
    cudaMemPool_t pool;

    CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
    if (IS_REWRITE)
        CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    time_steps(1000, [](int, unsigned *result) {
        unsigned *buffer;

        CHECK(cudaMallocAsync(&buffer, 4 * MIB_WORDS * sizeof *buffer, nullptr));
        use_temporary(buffer, 4 * MIB_WORDS, result);
        CHECK(cudaFreeAsync(buffer, nullptr));
        CHECK(cudaStreamSynchronize(nullptr));
    });
}

static void time_managed_temporaries()
{
    unsigned *buffer = nullptr;

    time_steps(400, [&](int, unsigned *result) {
        if (!IS_REWRITE || !buffer) {
            CHECK(cudaFree(buffer));
            CHECK(cudaMallocManaged(&buffer, MIB_WORDS * sizeof *buffer));
        }
        use_temporary(buffer, MIB_WORDS, result);
        CHECK(cudaDeviceSynchronize());
    });
}

// Only the kernel and its wait are timed, since the host's own page faults are the same in each
// arm.
static void time_managed_sweep()
{
    constexpr int SIZE = 64 * MIB_WORDS;
    unsigned *words;
    double total_ns = 0;
    Checksum checksum;

    CHECK(cudaMallocManaged(&words, SIZE * sizeof *words));
    for (int round = 0; round < 40; round++) {
        std::iota(words, words + SIZE, round);
        total_ns += measure_ns([&] {
            launch_mix(nullptr, words, words, SIZE);
            CHECK(cudaDeviceSynchronize());
        });
        checksum.add(words[SIZE - 1 - round]);
    }
    std::fprintf(stderr, "loop_ms %.3f\n", total_ns / 1e6);
    checksum.print();
}

// One blocking upload for each row, of 32 bytes to 1 KiB.
static void time_jagged_upload()
{
    std::vector<std::vector<unsigned>> rows;
    int size = 0;

    for (int row = 0; row < 2000; row++)
        size += rows.emplace_back(8 + row * 7919 % 249, row).size();

    unsigned *cells = allocate_words(size), *sums = allocate_words(size);

    time_steps(12, [&](int step, unsigned *result) {
        unsigned *to = cells;

        for (std::vector<unsigned> &row : rows) {
            row[0] += step;
            CHECK(cudaMemcpy(to, row.data(), row.size() * sizeof *to, cudaMemcpyHostToDevice));
            to += row.size();
        }
        launch_mix(nullptr, sums, cells, size);
        launch_mix(nullptr, result, sums + size - BLOCK, BLOCK);
    });
}

int main(int argc, char **argv)
{
    return run_selected_case(argc, argv,
                             {{"varying_temporaries", time_varying_temporaries},
                              {"async_temporaries", time_async_temporaries},
                              {"managed_temporaries", time_managed_temporaries},
                              {"managed_sweep", time_managed_sweep},
                              {"jagged_upload", time_jagged_upload}});
}
