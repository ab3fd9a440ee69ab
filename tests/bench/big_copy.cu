// Blocking copies of 64 MiB of pageable memory: uploads, or downloads if DOWNLOAD is defined.
// SIZE is in bytes. Each copy differs from the one before it.
#include <cstdint>
#include <vector>

#include "check.cuh"
#include "checksum.cuh"
#include "timing.cuh"
#include "workload.cuh"

using Word = std::uint64_t;
using Words = std::vector<Word>;

static void fill(Words &words, Word seed)
{
    for (Word &word : words)
        word = seed = seed * 6364136223846793005 + 1442695040888963407;
}

static Word *clone_on_device(const Words &words)
{
    Word *clone;

    CHECK(cudaMalloc(&clone, words.size() * sizeof(Word)));
    CHECK(cudaMemcpy(clone, words.data(), words.size() * sizeof(Word), cudaMemcpyHostToDevice));
    return clone;
}

#ifdef DOWNLOAD

static void time_copies(Workload work, Words &host, Checksum &checksum)
{
    Word *sources[2];

    for (Word *&source : sources) {
        source = clone_on_device(host);
        fill(host, host.back());
    }
    time_loop(work.iterations, [&](int copies) {
        for (int copy = 0; copy < copies; copy++) {
            CHECK(cudaMemcpy(host.data(), sources[copy % 2], work.size, cudaMemcpyDeviceToHost));
            checksum.add(host.back());
            checksum.add(host[host.size() * copy / copies]);
        }
    });
    for (Word word : host)
        checksum.add(word);
    for (Word *source : sources)
        CHECK(cudaFree(source));
}

#else

static void time_copies(Workload work, Words &host, Checksum &checksum)
{
    Word *target = clone_on_device(host), last;

    CHECK(cudaMemset(target, 0, work.size));
    time_loop(work.iterations, [&](int copies) {
        for (int copy = 0; copy < copies; copy++) {
            CHECK(cudaMemcpy(target, host.data(), work.size, cudaMemcpyHostToDevice));
            // The buffer is the program's again, so these must not reach the device.
            host.back()++;
            host[host.size() * copy / copies]++;
        }
        CHECK(cudaMemcpy(&last, target + host.size() - 1, sizeof last, cudaMemcpyDeviceToHost));
        checksum.add(last);
    });
    checksum.add_device_array(target, host.size());
    CHECK(cudaFree(target));
}

#endif

int main(int argc, char **argv)
{
    Workload work = parse_workload(argc, argv, {40, 64 << 20});
    Words host((work.size + sizeof(Word) - 1) / sizeof(Word));
    Checksum checksum;

    fill(host, 1);
    time_copies(work, host, checksum);
    checksum.print();
}
