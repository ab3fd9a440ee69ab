// Times a program's main loop.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "check.cuh"

// Calls loop() once, with no warm-up. The loop must end by reading back a result, so that the time
// includes all GPU work even under a preload that skips waits.
template <typename Loop> void time_cold_loop(Loop loop)
{
    using Clock = std::chrono::steady_clock;

    CHECK(cudaDeviceSynchronize());
    Clock::time_point start = Clock::now();
    loop();
    CHECK(cudaDeviceSynchronize());
    std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;

    std::fprintf(stderr, "loop_ms %.3f\n", elapsed.count());
}

// Calls loop(count) twice: briefly to warm up, then as time_cold_loop does.
template <typename Loop> void time_loop(int iterations, Loop loop)
{
    CHECK(cudaDeviceSynchronize());
    loop(std::max(1, iterations / 100));
    time_cold_loop([&] { loop(iterations); });
}

// Returns the duration of call(), in ns.
template <typename Call> double measure_ns(Call call)
{
    using Clock = std::chrono::steady_clock;

    Clock::time_point start = Clock::now();
    call();
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

// Each sample is a mean over many launches, so it includes periodic costs. Their median excludes
// the samples during which the thread was preempted.
inline void print_launch_time(std::vector<double> samples_ns)
{
    std::ranges::sort(samples_ns);
    std::fprintf(stderr, "launch_ns %.2f\n", samples_ns[samples_ns.size() / 2]);
}
