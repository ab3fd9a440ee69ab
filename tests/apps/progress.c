/* Work starts without further calls, settling never waits for too much, and the host stays near. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "harness/model.h"
#include "harness/resident.h"
#include "harness/witness.h"

enum {
    REPEATS = 1000,
    LONG_US = 3000,
    MAX_LEAD_US = 10000,
    SMALL_UPLOADS = 200,
    INTERRUPT_NS = 20000000,
    SIGNALS = 200,
    SIGNAL_INTERVAL_US = 500,
};

/* Stops at different places in a sequence that is being held for replay. */
SCENARIO(held_launches_start)
{
    EACH_ROUND (value) {
        pause_for(10000); /* the progress thread goes to sleep */
        for (int i = 0; i < REPEATS + value; i++) {
            launch_witnessed(NULL, kit.scratch, -1, 0);
            CHECK(cuStreamSynchronize(NULL));
        }
        launch_witnessed(NULL, kit.scratch, value, 0);
        spin_until(witness(), value);
    }
}

static void poll_until_done(CUresult (*query)(void *), void *object)
{
    CUresult result;
    do
        result = query(object);
    while (result == CUDA_ERROR_NOT_READY);
    CHECK(result);
    EXPECT(produced());
}

static CUresult query_stream(void *stream)
{
    return cuStreamQuery(stream);
}

static CUresult query_event(void *event)
{
    return cuEventQuery(event);
}

SCENARIO(polling_ends)
{
    CUevent event = untimed_event();

    EACH_ROUND (value) {
        produce(NULL, kit.scratch, value);
        poll_until_done(query_stream, NULL);
        produce(NULL, kit.scratch, -value - 1);
        CHECK(cuEventRecord(event, NULL));
        poll_until_done(query_event, event);
    }
}

static void print_and_read_clock(void)
{
    EXPECT(time(NULL) > 0);
    EXPECT_EQUAL(write(STDOUT_FILENO, "working\n", 8), 8);
}

/* Everything is loaded and allocated first: either could wait for the resident kernel. */
static void work_beside_resident_kernel(int *flag, void (*set_flag)(CUstream, int *, int))
{
    CUstream resident = non_blocking_stream(), worker = non_blocking_stream();
    CUfunction await_flag = basic_kernel("await_flag");
    int *outcome = device_buffer();

    produce(worker, kit.scratch, -1);
    set_flag(worker, flag, 1);
    CHECK(cuStreamSynchronize(worker));
    LAUNCH(await_flag, resident, &flag, &outcome);
    EXPECT_DEVICE(resident, outcome, OUTCOME_RELEASED);
    set_flag(worker, flag, 0);
    CHECK(cuStreamSynchronize(worker));

    LAUNCH(await_flag, resident, &flag, &outcome);
    EACH_ROUND (value) {
        produce(worker, kit.scratch, value);
        CRITICAL_WAIT(worker);
        print_and_read_clock();
        EXPECT(produced());
    }
    set_flag(worker, flag, 1);
    EXPECT_DEVICE(resident, outcome, OUTCOME_RELEASED);
}

static void set_from_host(CUstream stream, int *flag, int value)
{
    (void)stream;
    __atomic_store_n(flag, value, __ATOMIC_SEQ_CST);
}

static void set_from_device(CUstream stream, int *flag, int value)
{
    launch_fill(stream, flag, value, 0);
}

SCENARIO(resident_kernel_with_host_flag)
{
    work_beside_resident_kernel(pinned_buffer(), set_from_host);
}

SCENARIO(resident_kernel_with_device_flag)
{
    work_beside_resident_kernel(device_buffer(), set_from_device);
}

/* The most kernels of this length that were unfinished when a wait returned. */
static int greatest_lead(int launches, unsigned delay_us)
{
    int greatest = 0;

    for (int value = 1; value <= launches; value++) {
        launch_witnessed(NULL, kit.scratch, value, delay_us);
        CRITICAL_WAIT(NULL);
        int lead = value - peek(witness());
        if (lead > greatest)
            greatest = lead;
    }
    return greatest;
}

SCENARIO(host_stays_near)
{
    warm_up(NULL);
    int lead_us = greatest_lead(REPEATS, SLOW_US) * SLOW_US;
    if (lead_us > MAX_LEAD_US)
        FAIL("the host ran %d microseconds of work ahead", lead_us);
}

SCENARIO(long_waits_are_kept)
{
    warm_up(NULL);
    EXPECT_EQUAL(greatest_lead(ROUNDS, LONG_US), 0);
}

static volatile sig_atomic_t signals_seen;
static int sink;

static void on_signal(int number)
{
    struct timespec now;

    (void)number;
    if (clock_gettime(CLOCK_MONOTONIC, &now) == 0 && write(sink, "x", 1) == 1)
        signals_seen++;
}

/* The handler writes and reads a clock at arbitrary points, inside CUDA calls too. */
SCENARIO(runs_until_signalled)
{
    struct model model = model_create(NULL);
    struct timeval interval = {.tv_usec = SIGNAL_INTERVAL_US};

    sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    EXPECT(sink >= 0);
    model_run(&model, REPEATS);
    CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
                    NULL));
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL));
    while (signals_seen < SIGNALS)
        model_run(&model, ROUNDS);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL));
    model_verify(&model);
}

SCENARIO(exits_with_work_held)
{
    struct model model = model_create(NULL);

    model_run(&model, REPEATS);
    model_launch(&model, MODEL_BLOCKS, 1);
}

/* The sequence earns its graph only now, and the first use of a graph may wait for every kernel. */
SCENARIO(sequence_repeats_beside_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());
    struct model model = model_create(non_blocking_stream());

    model_run(&model, 1);
    resident_start(&resident);
    model_run(&model, REPEATS);
    resident_end(&resident);
    model_verify(&model);
}

/* Enough of them for Slipstream to want its own kernels, and loading waits for every kernel. */
SCENARIO(small_uploads_behind_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());

    for (int i = 0; i < SMALL_UPLOADS; i++) {
        resident_start(&resident);
        CHECK(cuMemcpyHtoDAsync(ADDRESS(kit.scratch), &i, sizeof i, resident.stream));
        resident_end(&resident);
    }
}

/* Either request would empty the pool on an idle GPU, and a free waits for every kernel. */
SCENARIO(pool_is_kept_beside_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());
    CUdeviceptr shared = ADDRESS(device_memory(MIB));

    CHECK(cuMemFree(ADDRESS(device_memory(MIB))));
    resident_start(&resident);
    CHECK(cuMemGetInfo(&(size_t){0}, &(size_t){0}));
    CHECK(cuPointerGetAttribute(&(unsigned long long){0}, CU_POINTER_ATTRIBUTE_BUFFER_ID, shared));
    resident_end(&resident);
}

SCENARIO(argument_grows)
{
    for (unsigned delay_us = 4 * SLOW_US; delay_us <= 16 * SLOW_US; delay_us *= 4) {
        produce(NULL, kit.scratch, -1);
        launch_witnessed(NULL, kit.scratch, (int)delay_us, delay_us);
        CRITICAL_WAIT(NULL);
        EXPECT(produced());
    }
}

SCENARIO(struct_member_grows)
{
    CUfunction run_step = basic_kernel("run_step");
    struct timed_step step = {DISGUISE(witness()), -1, 0};

    for (unsigned delay_us = 4 * SLOW_US; delay_us <= 16 * SLOW_US; delay_us *= 4) {
        for (int i = 0; i < REPEATS + (int)delay_us % 7; i++) {
            LAUNCH(run_step, NULL, &step);
            CHECK(cuStreamSynchronize(NULL));
        }
        LAUNCH(run_step, NULL, &(struct timed_step){step.witness, (int)delay_us, delay_us});
        CRITICAL_WAIT(NULL);
        EXPECT_EQUAL(peek(witness()), delay_us);
    }
}

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number)
{
    interrupted = number;
}

/* The signal comes from a timer, so the loop makes no call that would settle. */
SCENARIO(checkpoint_on_interrupt)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT};
    struct model model = model_create(NULL);
    timer_t timer;
    int steps = 0;

    CHECK(sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL));
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer));
    model_run(&model, REPEATS);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = INTERRUPT_NS}, NULL));
    do {
        model_run(&model, 1);
        launch_witnessed(NULL, kit.scratch, ++steps, 0);
        CRITICAL_WAIT(NULL);
    } while (!interrupted);

    EXPECT(printf("checkpoint at step %d\n", steps) > 0);
    EXPECT(produced());
    model_verify(&model);
}

/* The kernel's length jumps by data that it loads, in a program that a signal can stop. */
SCENARIO(length_jumps_before_stop_signal)
{
    enum { MAX_LEAD = 16 };
    CUfunction run_step = basic_kernel("run_step_of_loaded_length");
    uintptr_t disguised = DISGUISE(witness());
    int *delay_us = device_buffer();

    CHECK(cuMemsetD32(ADDRESS(delay_us), LONG_US, 1));
    CHECK(sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL));
    for (int value = -REPEATS; value <= 3 * MAX_LEAD; value++) {
        LAUNCH(run_step, NULL, (void *)&delay_us, &disguised, &value);
        CHECK(cuStreamSynchronize(NULL));
        EXPECT(value - peek(witness()) <= MAX_LEAD);
    }
}

/* The host polls for the last kernel of each burst, and makes no call meanwhile. */
SCENARIO(poll_after_burst)
{
    enum { BURST_COUNT = 200, BURST_LENGTH = 8 };

    for (int value = 1; value <= BURST_COUNT * BURST_LENGTH; value++) {
        launch_witnessed(NULL, kit.scratch, value, 0);
        if (value % BURST_LENGTH == 0)
            spin_until(witness(), value);
    }
}

SCENARIO(launch_is_blocking)
{
    for (int value = 1; value <= REPEATS; value++) {
        launch_witnessed(NULL, kit.scratch, value, 0);
        EXPECT(produced());
    }
}

static int launches_queued;

static void *release_when_stuck(void *resident)
{
    CHECK(cuCtxSetCurrent(kit.context));
    for (int seen = 0; !seen || seen != peek(&launches_queued); usleep(50000))
        seen = peek(&launches_queued);
    resident_release(resident);
    return NULL;
}

/* The driver's queue fills behind the resident kernel, and the launch blocks. */
SCENARIO(full_queue)
{
    enum { WARM_STEPS = 1000, QUEUED_STEPS = 36000 };
    struct resident resident = resident_create(non_blocking_stream());
    struct model model = model_create(resident.stream);
    pthread_t releaser;

    model_run(&model, WARM_STEPS);
    resident_start(&resident);
    CHECK(pthread_create(&releaser, NULL, release_when_stuck, &resident));
    for (int step = 1; step <= QUEUED_STEPS; step++) {
        model_launch(&model, 1, step % WARM_STEPS);
        __atomic_store_n(&launches_queued, step, __ATOMIC_RELEASE);
    }
    CHECK(pthread_join(releaser, NULL));
    resident_end(&resident);
    model_verify(&model);
}

/* Each upload has new work on the legacy stream to follow. */
SCENARIO(full_queue_of_uploads)
{
    int *pinned = pinned_buffer(), *buffer = device_buffer();
    struct resident resident = resident_create(blocking_stream());
    pthread_t releaser;

    resident_start(&resident);
    CHECK(pthread_create(&releaser, NULL, release_when_stuck, &resident));
    for (int step = 1; step <= 2000; step++) {
        CHECK(cuMemsetD8(ADDRESS(buffer), 0, BUFFER_BYTES));
        CHECK(cuMemcpyHtoDAsync(ADDRESS(buffer), pinned, BUFFER_BYTES, resident.stream));
        __atomic_store_n(&launches_queued, step, __ATOMIC_RELEASE);
    }
    CHECK(pthread_join(releaser, NULL));
    resident_end(&resident);
}
