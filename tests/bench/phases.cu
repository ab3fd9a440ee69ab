// Programs whose first phase pauses between launches and never waits, so that the shim suspends.
#include <chrono>
#include <vector>

#include "cases.cuh"
#include "counter.cuh"
#include "timing.cuh"

constexpr int FIRST_PHASE_LAUNCHES = 6000;
constexpr int SECOND_PHASE_STEPS = 30000;
constexpr int SAMPLE_COUNT = 41;
constexpr int LAUNCHES_PER_SAMPLE = 250;
constexpr std::chrono::microseconds HOST_PAUSE(20);

// Spins, because the timer slack of a sleep is longer than HOST_PAUSE.
static void pause_host()
{
    using Clock = std::chrono::steady_clock;

    for (Clock::time_point deadline = Clock::now() + HOST_PAUSE; Clock::now() < deadline;)
        continue;
}

static void run_first_phase(int *counter)
{
    for (int launch = 0; launch < FIRST_PHASE_LAUNCHES; launch++) {
        increment<<<1, 1>>>(counter);
        pause_host();
    }
}

// There is no warm-up, so the time includes the shim's delay in resuming. The output does not
// depend on has_first_phase.
static void time_second_phase(bool has_first_phase)
{
    int *counter = create_counter();
    int count = 0;

    launch_and_wait(counter, 1); // Loads the kernel.
    if (has_first_phase)
        run_first_phase(counter);
    time_cold_loop([&] {
        launch_and_wait(counter, SECOND_PHASE_STEPS);
        count = read_counter(counter);
    });
    std::printf("count %d\n", count - (has_first_phase ? FIRST_PHASE_LAUNCHES : 0));
}

// Continues the first phase, and times only its launch calls.
static void time_suspended_launch()
{
    int *counter = create_counter();
    std::vector<double> samples_ns(SAMPLE_COUNT);

    run_first_phase(counter);
    for (double &sample_ns : samples_ns) {
        for (int launch = 0; launch < LAUNCHES_PER_SAMPLE; launch++) {
            sample_ns += measure_ns([&] { increment<<<1, 1>>>(counter); });
            pause_host();
        }
        sample_ns /= LAUNCHES_PER_SAMPLE;
    }
    std::printf("count %d\n", read_counter(counter));
    print_launch_time(samples_ns);
}

int main(int argc, char **argv)
{
    return run_selected_case(argc, argv,
                             {{"two_phases", [] { time_second_phase(true); }},
                              {"second_phase", [] { time_second_phase(false); }},
                              {"suspended_launch", time_suspended_launch}});
}
