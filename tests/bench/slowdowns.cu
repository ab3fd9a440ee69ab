// Call patterns in which the shim's own work can cost more than it saves.
#include <array>
#include <climits>
#include <vector>

#include "cases.cuh"
#include "checksum.cuh"
#include "counter.cuh"
#include "timing.cuh"

constexpr int KIB = 1 << 10;
constexpr int BLOCK = 256;
constexpr int LAYER_COUNT = 3;

// Times iteration_count calls of run_iteration(index), and prints the device word at `result`.
template <typename Iteration>
static void time_iterations(int iteration_count, const int *result, Iteration run_iteration)
{
    int value = 0;

    time_loop(iteration_count, [&](int count) {
        for (int index = 0; index < count; index++)
            run_iteration(index);
        value = read_counter(result);
    });
    std::printf("result %d\n", value);
}

static int *allocate_pinned_word()
{
    int *word;

    CHECK(cudaHostAlloc(&word, 4 * KIB, cudaHostAllocMapped));
    *word = 0;
    return word;
}

// While pinned memory exists, the shim scans each upload for pointers to it.
static void time_int_max_upload()
{
    std::vector<int> distances(16 * KIB, INT_MAX);
    size_t byte_count = distances.size() * sizeof(int);
    int *counter = create_counter(), *pinned = allocate_pinned_word(), *device_distances;

    CHECK(cudaMalloc(&device_distances, byte_count));
    time_iterations(3000, counter, [&](int) {
        CHECK(cudaMemcpy(device_distances, distances.data(), byte_count, cudaMemcpyHostToDevice));
        increment<<<1, 1>>>(counter);
    });
    CHECK(cudaFreeHost(pinned));
}

__global__ void add_last_shared_word(int *counter, int word_count)
{
    extern __shared__ int shared_words[];

    shared_words[word_count - 1] = word_count % 7;
    *counter += shared_words[word_count - 1];
}

// A kernel's shared memory limit changes before each of its launches.
static void time_attribute_per_launch()
{
    int *counter = create_counter();

    time_iterations(3000, counter, [&](int index) {
        int byte_count = (index % 2 ? 56 : 64) * KIB;

        CHECK(cudaFuncSetAttribute(add_last_shared_word,
                                   cudaFuncAttributeMaxDynamicSharedMemorySize, byte_count));
        add_last_shared_word<<<1, 1, byte_count>>>(counter, byte_count / sizeof(int));
        for (int launch = 0; launch < 6; launch++)
            increment<<<1, 1>>>(counter);
    });
}

__global__ void store_to_host(volatile int *word, int value)
{
    *word = value;
    __threadfence_system();
}

// The host polls pinned memory for the last launch of a burst, and makes no CUDA call meanwhile.
static void time_poll_after_burst()
{
    volatile int *completed = allocate_pinned_word();
    int sequence_number = 0;

    time_loop(2000, [&](int burst_count) {
        for (int burst = 0; burst < burst_count; burst++) {
            for (int launch = 0; launch < 8; launch++)
                store_to_host<<<1, 1>>>(completed, ++sequence_number);
            while (*completed != sequence_number)
                continue;
        }
    });
    std::printf("result %d\n", *completed);
}

__host__ __device__ unsigned hash_word(unsigned word)
{
    word = (word + 1) * 2654435761u;
    return word ^ word >> 15;
}

__global__ void compute_layer(unsigned *output, int output_size, const unsigned *input,
                              int input_size)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < output_size)
        output[i] = hash_word(input[i % input_size] + i);
}

__global__ void update_state(unsigned *state, const unsigned *input, int input_size)
{
    state[threadIdx.x] = hash_word(state[threadIdx.x]) + input[input_size - 1 - threadIdx.x];
}

using LayerWidths = std::array<int, LAYER_COUNT>;

// Allocates row_count * width words for each layer, and frees them all. row_count >= BLOCK.
static void process_batch(unsigned *state, int row_count, const LayerWidths &widths)
{
    unsigned *outputs[LAYER_COUNT];
    const unsigned *input = state;
    int input_size = BLOCK;

    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        int size = row_count * widths[layer];

        CHECK(cudaMalloc(&outputs[layer], size * sizeof(unsigned)));
        compute_layer<<<(size + BLOCK - 1) / BLOCK, BLOCK>>>(outputs[layer], size, input,
                                                             input_size);
        input = outputs[layer];
        input_size = size;
    }
    update_state<<<1, BLOCK>>>(state, input, input_size);
    CHECK(cudaGetLastError());
    for (unsigned *output : outputs)
        CHECK(cudaFree(output));
}

// Each batch has a pseudorandom row count, so that allocation sizes seldom repeat.
static void time_varying_sizes(int batch_count, const LayerWidths &widths)
{
    unsigned *state, batch_index = 0;
    Checksum checksum;

    CHECK(cudaMalloc(&state, BLOCK * sizeof *state));
    CHECK(cudaMemset(state, 0, BLOCK * sizeof *state));
    time_loop(batch_count, [&](int count) {
        for (int batch = 0; batch < count; batch++)
            process_batch(state, 400 + hash_word(batch_index++) % 1600, widths);
        checksum.add_device_array(state, BLOCK);
    });
    checksum.print();
}

// From 400 KiB to 8 MiB.
static void time_varying_large_sizes()
{
    time_varying_sizes(200, {1024, 768, 256});
}

// From 6 KiB to 125 KiB.
static void time_varying_small_sizes()
{
    time_varying_sizes(2000, {16, 12, 4});
}

int main(int argc, char **argv)
{
    return run_selected_case(argc, argv,
                             {{"int_max_upload", time_int_max_upload},
                              {"attribute_per_launch", time_attribute_per_launch},
                              {"poll_after_burst", time_poll_after_burst},
                              {"varying_large_sizes", time_varying_large_sizes},
                              {"varying_small_sizes", time_varying_small_sizes}});
}
