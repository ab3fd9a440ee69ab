// Programs that use several contexts on one device. The runtime uses the thread's current context.
#include <algorithm>
#include <barrier>
#include <thread>
#include <vector>

#include <cuda.h>

#include "cases.cuh"
#include "counter.cuh"
#include "timing.cuh"

constexpr int STEPS_PER_CONTEXT = 15000;
constexpr int STEPS_PER_SWITCH = 1500;

constexpr int THREAD_COUNT = 8;
constexpr int WARM_UP_BURSTS = 10;
constexpr int TIMED_BURSTS = 30;
// Below the capacity of the driver's queue, so that a launch never blocks on the GPU.
constexpr int LAUNCHES_PER_BURST = 200;

// The overload that CHECK selects for a driver call.
static void check_status(CUresult status, const char *call, const char *file, int line)
{
    if (status == CUDA_SUCCESS)
        return;
    std::fprintf(stderr, "%s:%d: %s: CUresult %d\n", file, line, call, status);
    std::_Exit(EXIT_FAILURE);
}

struct Context {
    CUcontext handle;
    int *counter;
    int count; // The counter's last value that was read back.
};

// Leaves the new context current, with the kernel loaded.
static Context create_context()
{
    Context context = {};
    CUdevice device;

    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuCtxCreate(&context.handle, nullptr, 0, device));
    context.counter = create_counter();
    launch_and_wait(context.counter, 1);
    return context;
}

// One thread alternates between long launch-and-wait loops in two contexts.
static void time_alternating_contexts()
{
    Context contexts[] = {create_context(), create_context()};

    time_loop(STEPS_PER_CONTEXT, [&](int step_count) {
        for (int remaining = step_count; remaining > 0; remaining -= STEPS_PER_SWITCH) {
            for (Context &context : contexts) {
                CHECK(cuCtxSetCurrent(context.handle));
                launch_and_wait(context.counter, std::min(remaining, STEPS_PER_SWITCH));
            }
        }
        for (Context &context : contexts) {
            CHECK(cuCtxSetCurrent(context.handle));
            context.count = read_counter(context.counter);
        }
    });
    for (const Context &context : contexts)
        std::printf("count %d\n", context.count);
}

// Stores TIMED_BURSTS samples in samples_ns. The barrier makes the threads' bursts concurrent.
static void launch_bursts(Context *context, std::barrier<> *barrier, double *samples_ns)
{
    CHECK(cuCtxSetCurrent(context->handle));
    for (int burst = -WARM_UP_BURSTS; burst < TIMED_BURSTS; burst++) {
        barrier->arrive_and_wait();
        double burst_ns = measure_ns([&] {
            for (int launch = 0; launch < LAUNCHES_PER_BURST; launch++)
                increment<<<1, 1>>>(context->counter);
        });

        if (burst >= 0)
            samples_ns[burst] = burst_ns / LAUNCHES_PER_BURST;
        context->count = read_counter(context->counter);
    }
}

// Times only the launch calls of THREAD_COUNT threads, each on its own context.
static void time_threaded_launch()
{
    Context contexts[THREAD_COUNT];
    std::barrier<> barrier(THREAD_COUNT);
    std::vector<double> samples_ns(THREAD_COUNT * TIMED_BURSTS);
    std::vector<std::thread> threads;

    std::ranges::generate(contexts, create_context);
    for (int i = 0; i < THREAD_COUNT; i++)
        threads.emplace_back(launch_bursts, &contexts[i], &barrier, &samples_ns[i * TIMED_BURSTS]);
    for (std::thread &thread : threads)
        thread.join();
    for (const Context &context : contexts)
        std::printf("count %d\n", context.count);
    print_launch_time(samples_ns);
}

int main(int argc, char **argv)
{
    return run_selected_case(
        argc, argv,
        {{"contexts", time_alternating_contexts}, {"threaded_launch", time_threaded_launch}});
}
