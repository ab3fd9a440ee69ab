// Blocking copies of pageable memory in both directions, at each power of two up to SIZE bytes.
// Prints "DIRECTION BYTES NANOSECONDS" for each on stderr. ITERATIONS is the most copies in a
// sample.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "check.cuh"
#include "checksum.cuh"
#include "timing.cuh"
#include "workload.cuh"

using Bytes = std::vector<unsigned char>;

constexpr std::size_t SAMPLE_BYTES = 256 << 20;
constexpr std::size_t WINDOW_BYTES = 8 << 20;
constexpr int SAMPLE_COUNT = 3;

struct Buffers {
    Bytes host;
    unsigned char *device;
    Checksum checksum;
};

// Successive copies move through a window, as the rows of an array would.
static std::size_t get_offset(const Buffers &buffers, std::size_t size, std::size_t index)
{
    return index % std::max<std::size_t>(1, std::min(WINDOW_BYTES, buffers.host.size()) / size) *
           size;
}

// Ends with a read-back, so that the time includes all GPU work even under a preload that skips
// waits.
static void upload(Buffers &buffers, std::size_t size, std::size_t count)
{
    std::size_t last = 0;
    unsigned char byte;

    for (std::size_t index = 0; index < count; index++) {
        std::size_t offset = get_offset(buffers, size, index);

        last = offset + size - 1;
        CHECK(cudaMemcpy(buffers.device + offset, &buffers.host[offset], size,
                         cudaMemcpyHostToDevice));
        buffers
            .host[last]++; // The buffer is the program's again, so this must not reach the device.
    }
    CHECK(cudaMemcpy(&byte, buffers.device + last, 1, cudaMemcpyDeviceToHost));
    buffers.checksum.add(byte);
}

static void download(Buffers &buffers, std::size_t size, std::size_t count)
{
    for (std::size_t index = 0; index < count; index++) {
        std::size_t offset = get_offset(buffers, size, index);

        CHECK(cudaMemcpy(&buffers.host[offset], buffers.device + offset, size,
                         cudaMemcpyDeviceToHost));
        buffers.checksum.add(buffers.host[offset + size - 1]++);
    }
}

// Prints the median sample, after one that warms up.
static void time_copies(const char *direction, decltype(upload) copy, Buffers &buffers,
                        std::size_t size, std::size_t max_count)
{
    std::size_t count = std::clamp<std::size_t>(SAMPLE_BYTES / size, 1, max_count);
    std::vector<double> samples_ns(SAMPLE_COUNT);

    copy(buffers, size, count);
    for (double &sample : samples_ns)
        sample = measure_ns([&] { copy(buffers, size, count); }) / count;
    std::ranges::sort(samples_ns);
    std::fprintf(stderr, "%s %zu %.0f\n", direction, size, samples_ns[SAMPLE_COUNT / 2]);
}

int main(int argc, char **argv)
{
    Workload work = parse_workload(argc, argv, {1000, 1 << 30});
    Buffers buffers = {Bytes(work.size), nullptr, {}};
    Bytes &host = buffers.host;

    for (std::size_t index = 0; index < host.size(); index += 61)
        host[index] = index / 61 + index / 65521;
    CHECK(cudaMalloc(&buffers.device, host.size()));
    CHECK(cudaMemset(buffers.device, 0, host.size()));
    for (std::size_t size = 1; size <= host.size(); size *= 2) {
        time_copies("upload", upload, buffers, size, work.iterations);
        time_copies("download", download, buffers, size, work.iterations);
    }
    for (std::size_t index = 0; index < host.size(); index += index < WINDOW_BYTES ? 1 : 4093)
        buffers.checksum.add(host[index]);
    CHECK(cudaFree(buffers.device));
    buffers.checksum.print();
}
