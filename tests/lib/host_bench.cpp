// Times the host back end beside thrust::host, and the parallel policy beside Thrust's OpenMP
// system. Prints a Markdown table of medians in microseconds.
#include <slip/slip.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include <omp.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/transform.h>

namespace
{

constexpr int LENGTH = 2'000'000;

void require(bool holds, const char *message)
{
    if (!holds) {
        std::fprintf(stderr, "%s\n", message);
        std::exit(EXIT_FAILURE);
    }
}

void check(slip_status status)
{
    require(status == SLIP_OK, slip_last_error());
}

// The pause lets the other side's threads stop polling.
double measure_median(int repeats, auto prepare, auto run)
{
    std::vector<double> times;

    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    for (int i = 0; i <= repeats; i++) {
        prepare();

        auto start = std::chrono::steady_clock::now();

        run();
        times.push_back(
            std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                .count());
    }
    std::sort(times.begin() + 1, times.end());
    return times[1 + repeats / 2];
}

void compare_policies(int thread_count, slip_exec exec, auto policy)
{
    std::vector<uint32_t> input(LENGTH), output(LENGTH), expected;
    slip_type type = slip_scalar(SLIP_U32);
    slip_range in = slip_array(type, input.data(), LENGTH);
    slip_range out = slip_array(type, output.data(), LENGTH);
    auto restore = [&] { std::ranges::copy(input, output.begin()); };
    auto do_nothing = [] {};
    auto compare = [&](const char *name, int repeats, auto prepare, auto ours, auto theirs) {
        restore();

        double their_time = measure_median(repeats, prepare, theirs);

        expected = output;
        restore();

        double our_time = measure_median(repeats, prepare, ours);

        require(output == expected, "the results differ");
        std::printf("| `%s` | %d | %.1f | %.1f | %.2fx |\n", name, thread_count, our_time,
                    their_time, their_time / our_time);
    };

    std::ranges::generate(input, std::mt19937());
    compare(
        "sort", 11, restore, [&] { check(slip_sort(exec, out, SLIP_LESS)); },
        [&] { thrust::sort(policy, output.begin(), output.end()); });
    compare(
        "reduce", 201, do_nothing, [&] { check(slip_reduce(exec, in, SLIP_PLUS, out)); },
        [&] { output[0] = thrust::reduce(policy, input.begin(), input.end()); });
    compare(
        "transform", 201, do_nothing,
        [&] { check(slip_transform(exec, in, out, slip_expression("3 * x + 1", nullptr, 0))); },
        [&] {
            thrust::transform(policy, input.begin(), input.end(), output.begin(),
                              [](uint32_t x) { return 3 * x + 1; });
        });
}

} // namespace

int main()
{
    int thread_count = omp_get_max_threads();

    std::puts("| case | threads | slip | Thrust | ratio |\n| --- | ---: | ---: | ---: | ---: |");
    compare_policies(1, slip_host(), thrust::host);
    compare_policies(thread_count, slip_host_parallel(thread_count), thrust::omp::par);
}
