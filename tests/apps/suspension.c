/* Programs whose first phase offers no gain, so that Slipstream suspends the context, and whose
 * second phase is launch-bound, so that it resumes. */
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "../sim/breakpoint.h"
#include "harness/model.h"
#include "harness/resident.h"
#include "harness/witness.h"

enum {
    PAUSE_US = 10,
    SUSPENDING_LAUNCH_COUNT = 16000,
    RESUMING_LAUNCH_COUNT = 1500,
    SECOND_PHASE_LAUNCH_COUNT = 20000,
    RETRY_LAUNCH_COUNT = 65536,
};

enum phase_flags {
    PHASE_PAUSES = 1,      /* after each launch */
    PHASE_WAITS = 2,       /* after each launch */
    PHASE_COOPERATIVE = 4, /* such launches are not replayed while their arguments change */
};

/* Uses a non-blocking stream, so that the phase does not complete the work of other streams. */
static void run_phase(int launch_count, unsigned flags)
{
    static CUstream stream;
    static CUcontext stream_context;

    if (stream_context != kit.context)
        stream = non_blocking_stream();
    stream_context = kit.context;
    for (int i = 0; i < launch_count; i++) {
        if (flags & PHASE_COOPERATIVE)
            CHECK(cuLaunchCooperativeKernel(
                kit.fill, 1, 1, 1, BLOCK_THREADS, 1, 1, 0, stream,
                (void *[]){&kit.scratch, &(int){launch_count - i}, &(unsigned){0}}));
        else
            launch_fill(stream, kit.scratch, 1, 0);
        if (flags & PHASE_WAITS)
            CHECK(cuStreamSynchronize(stream));
        if (flags & PHASE_PAUSES)
            pause_host(PAUSE_US);
    }
    EXPECT_DEVICE(stream, kit.scratch, 1);
}

static void suspend_context(void)
{
    run_phase(SUSPENDING_LAUNCH_COUNT, PHASE_COOPERATIVE | PHASE_PAUSES);
}

static void resume_context(void)
{
    run_phase(RESUMING_LAUNCH_COUNT, PHASE_WAITS);
}

struct idle_thread {
    pthread_t thread;
    sem_t stop;
};

static void *wait_for_stop(void *stop)
{
    CHECK(sem_wait(stop));
    return nullptr;
}

static void start_idle_thread(struct idle_thread *idle)
{
    CHECK(sem_init(&idle->stop, 0, 0));
    CHECK(pthread_create(&idle->thread, nullptr, wait_for_stop, &idle->stop));
}

static void stop_idle_thread(struct idle_thread *idle)
{
    CHECK(sem_post(&idle->stop));
    CHECK(pthread_join(idle->thread, nullptr));
}

/* Phases, which a test puts in sequence. */

SCENARIO(slow_phase)
{
    suspend_context();
}

SCENARIO(slow_phase_until_retry)
{
    run_phase(RETRY_LAUNCH_COUNT, PHASE_COOPERATIVE | PHASE_PAUSES);
}

SCENARIO(slow_phase_with_waits)
{
    run_phase(SECOND_PHASE_LAUNCH_COUNT, PHASE_PAUSES | PHASE_WAITS);
}

SCENARIO(slow_phase_beside_thread)
{
    struct idle_thread idle;

    start_idle_thread(&idle);
    run_phase(SUSPENDING_LAUNCH_COUNT, PHASE_COOPERATIVE | PHASE_PAUSES | PHASE_WAITS);
    stop_idle_thread(&idle);
}

SCENARIO(fast_phase)
{
    struct model model = model_create(nullptr);

    model_run(&model, SECOND_PHASE_LAUNCH_COUNT);
    model_verify(&model);
}

SCENARIO(fast_phase_without_waits)
{
    run_phase(SECOND_PHASE_LAUNCH_COUNT, 0);
}

SCENARIO(switch_to_new_context)
{
    kit_attach(gpu_open_context(1));
}

/* Host-visible memory that becomes reachable while the context is suspended. */

/* The kernels write `host` through `slot`, or directly if `slot` is null. */
static void expect_host_writes_after_resuming(int *host, int **slot)
{
    CUfunction fill_through = basic_kernel("fill_through");
    CUstream stream = non_blocking_stream();

    resume_context();
    for (int value = 1; value <= 2 * WARM_UP_WAITS; value++) {
        if (slot)
            LAUNCH(fill_through, stream, (void *)&slot, &value, &(unsigned){SLOW_US});
        else
            launch_fill(stream, host, value, SLOW_US);
        CRITICAL_WAIT(stream);
        EXPECT_HOST(host, value);
    }
}

SCENARIO(pointer_uploaded)
{
    int *pinned = pinned_buffer(), **slot = device_memory(sizeof pinned);

    suspend_context();
    CHECK(cuMemcpyHtoD(ADDRESS(slot), (void *)&pinned, sizeof pinned));
    CHECK(cuCtxSynchronize());
    expect_host_writes_after_resuming(pinned, slot);
}

SCENARIO(pointer_passed)
{
    int *pinned = pinned_buffer(), **slot = device_memory(sizeof pinned);
    CUfunction store_pointer = basic_kernel("store_pointer");

    suspend_context();
    LAUNCH(store_pointer, nullptr, (void *)&slot, (void *)&pinned);
    CHECK(cuCtxSynchronize());
    expect_host_writes_after_resuming(pinned, slot);
}

SCENARIO(pinned_allocated)
{
    suspend_context();
    expect_host_writes_after_resuming(pinned_buffer(), nullptr);
}

SCENARIO(managed_allocated)
{
    CUdeviceptr managed;

    suspend_context();
    CHECK(cuMemAllocManaged(&managed, BUFFER_BYTES, CU_MEM_ATTACH_GLOBAL));
    expect_host_writes_after_resuming((int *)managed, nullptr);
}

SCENARIO(host_memory_registered)
{
    alignas(4096) static int page[1024];

    suspend_context();
    CHECK(cuMemHostRegister(page, sizeof page, CU_MEMHOSTREGISTER_DEVICEMAP));
    expect_host_writes_after_resuming(page, nullptr);
}

/* Work that is submitted while the context is suspended, and unfinished when it resumes. */

SCENARIO(stream_created)
{
    int *buffer = device_buffer();
    CUstream consumer = non_blocking_stream();

    suspend_context();
    CUstream producer = non_blocking_stream();
    launch_fill(producer, buffer, 7, SLOW_US);
    resume_context();
    CRITICAL_WAIT(producer);
    EXPECT_DEVICE(consumer, buffer, 7);
}

SCENARIO(stream_destroyed)
{
    int *buffer = device_buffer();
    CUstream producer = non_blocking_stream(), consumer = non_blocking_stream();

    warm_up(producer);
    suspend_context();
    launch_fill(producer, buffer, 7, SLOW_US);
    CHECK(cuStreamDestroy(producer));
    resume_context();
    CRITICAL(cuCtxSynchronize());
    EXPECT_DEVICE(consumer, buffer, 7);
}

/* The new stream may get the old one's handle, but only the new one follows the legacy stream. */
SCENARIO(stream_replaced)
{
    CUstream stream = non_blocking_stream();
    struct model model = model_create(stream);

    model_run(&model, WARM_UP_WAITS);
    suspend_context();
    CHECK(cuStreamDestroy(stream));
    stream = blocking_stream();
    resume_context();
    for (unsigned step = 0; step < RESUMING_LAUNCH_COUNT; step++) {
        model.stream = step / 201 % 2 ? stream : nullptr;
        model_launch(&model, MODEL_BLOCKS, step);
    }
    model_verify(&model);
}

SCENARIO(download_unfinished)
{
    int *buffer = device_buffer(), *pinned = pinned_buffer();
    CUstream stream = non_blocking_stream();

    warm_up(stream);
    suspend_context();
    launch_fill(stream, buffer, 7, SLOW_US);
    CHECK(cuMemcpyDtoHAsync(pinned, ADDRESS(buffer), BUFFER_BYTES, stream));
    resume_context();
    launch_fill(stream, buffer, 8, 0);
    CRITICAL_WAIT(stream);
    EXPECT_HOST(pinned, 7);
}

/* Neither resuming nor draining may wait for the kernel. */
SCENARIO(resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());

    suspend_context();
    resident_start(&resident);
    resume_context();
    CHECK(clock_gettime(CLOCK_MONOTONIC, &(struct timespec){}));
    resident_end(&resident);
}

/* Other state that changes while the context is suspended. */

/* A different kernel gets the name, and perhaps the handle, of one that has been replayed. */
SCENARIO(module_replaced)
{
    struct model model = model_create(nullptr);
    CUmodule module = gpu_load(&basic_image);

    model.mix = gpu_function(module, "mix");
    model_run(&model, 300);
    suspend_context();
    CHECK(cuModuleUnload(module));
    model.mix = gpu_function(gpu_load(&same_symbol_image), "mix");
    for (unsigned step = 0; step < SECOND_PHASE_LAUNCH_COUNT; step++) {
        LAUNCH_BLOCKS(model.mix, MODEL_BLOCKS, model.stream, (void *)&model.cells, &step);
        model_account(&model, MODEL_BLOCKS, ~step);
        CHECK(cuStreamSynchronize(model.stream));
    }
    model_verify(&model);
}

SCENARIO(trapping_module_loaded)
{
    suspend_context();
    CUfunction trap_if = gpu_function(gpu_load(&basic_image), "trap_if");
    resume_context();
    for (int i = 0; i <= WARM_UP_WAITS; i++) {
        int should_trap = i == WARM_UP_WAITS;

        LAUNCH(trap_if, nullptr, &should_trap, &(unsigned){SLOW_US});
        EXPECT_EQUAL(cuStreamSynchronize(nullptr) != CUDA_SUCCESS, should_trap);
    }
}

/* The launch rate rises during the capture. */
static void resume_during_capture(CUstreamCaptureMode mode)
{
    struct model model = model_create(non_blocking_stream());
    CUgraph graph;
    CUgraphExec executable;

    model_run(&model, WARM_UP_WAITS);
    suspend_context();
    CHECK(cuStreamBeginCapture(model.stream, mode));
    if (mode == CU_STREAM_CAPTURE_MODE_RELAXED)
        resume_context();
    for (unsigned step = 0; step < RESUMING_LAUNCH_COUNT; step++)
        model_launch(&model, MODEL_BLOCKS, step);
    CHECK(cuStreamEndCapture(model.stream, &graph));
    CHECK(cuGraphInstantiate(&executable, graph, 0));

    /* The second launch shows a kernel that ran instead of being captured. */
    CHECK(cuGraphLaunch(executable, model.stream));
    CHECK(cuGraphLaunch(executable, model.stream));
    for (unsigned step = 0; step < RESUMING_LAUNCH_COUNT; step++)
        model_account(&model, MODEL_BLOCKS, step);
    model_verify(&model);
    resume_context();
}

SCENARIO(global_capture)
{
    resume_during_capture(CU_STREAM_CAPTURE_MODE_GLOBAL);
}

SCENARIO(relaxed_capture)
{
    resume_during_capture(CU_STREAM_CAPTURE_MODE_RELAXED);
}

/* A block is freed while suspended, and a smaller one may get its address. */
SCENARIO(allocations)
{
    enum { LARGE_BYTES = 4096, REUSE_COUNT = 100 };
    void *large = device_memory(LARGE_BYTES);

    suspend_context();
    CHECK(cuMemFree(ADDRESS(large)));
    int *small = device_buffer();
    resume_context();
    CHECK(cuMemFree(ADDRESS(small)));
    EXPECT_EQUAL(cuMemFree(ADDRESS(small)), CUDA_ERROR_INVALID_VALUE);
    for (int value = 1; value <= REUSE_COUNT; value++) {
        size_t size = value % 2 ? LARGE_BYTES : BUFFER_BYTES;
        int *block = device_memory(size);

        if (gpu_is_stand_in())
            EXPECT_DEVICE(nullptr, block, 0);
        CHECK(cuMemsetD32(ADDRESS(block), value, size / sizeof value));
        EXPECT_DEVICE(nullptr, block, value);
        CHECK(cuMemFree(ADDRESS(block)));
    }
}

SCENARIO(thread_started)
{
    struct idle_thread idle;

    suspend_context();
    start_idle_thread(&idle);
    resume_context();
    expect_real_waits(non_blocking_stream());
    stop_idle_thread(&idle);
    resume_context();
}

/* The context's lock during graph instantiation. */

static atomic_int *breakpoint;
static atomic_bool has_launcher_finished;

static void *launch_until_breakpoint(void *argument)
{
    struct model *model = argument;

    CHECK(cuCtxSetCurrent(kit.context));
    pause_host(QUIET_US);
    for (unsigned step = 0; step < SECOND_PHASE_LAUNCH_COUNT && *breakpoint == BREAKPOINT_ENABLED;
         step++)
        model_launch(model, MODEL_BLOCKS, 1);
    model_verify(model);
    has_launcher_finished = true;
    return nullptr;
}

/* Without Slipstream nothing instantiates a graph, and the calls follow the launcher's end. */
SCENARIO(call_during_instantiation)
{
    struct model model = model_create(non_blocking_stream());
    CUstream stream = non_blocking_stream();
    pthread_t launcher;

    breakpoint = dlsym(RTLD_DEFAULT, BREAKPOINT_SYMBOL);
    if (!breakpoint)
        skip("only the mock driver can block an instantiation");
    *breakpoint = BREAKPOINT_ENABLED;
    CHECK(pthread_create(&launcher, nullptr, launch_until_breakpoint, &model));
    while (*breakpoint == BREAKPOINT_ENABLED && !has_launcher_finished)
        usleep(1000);

    int *buffer = device_buffer();
    launch_fill(stream, buffer, 7, 0);
    if (atomic_exchange(breakpoint, BREAKPOINT_DISABLED) == BREAKPOINT_TIMED_OUT)
        FAIL("an allocation and a launch were blocked for %d ms by another thread's instantiation",
             BREAKPOINT_TIMEOUT_MS);
    CHECK(pthread_join(launcher, nullptr));
    EXPECT_DEVICE(stream, buffer, 7);
}
