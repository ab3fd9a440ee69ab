/* Programs that capture graphs of their own. */
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "harness/model.h"
#include "harness/witness.h"

enum { WARM_STEPS = 1000, CAPTURED_STEPS = 40, REPLAYS = 3, IDLE_S = 2 };

static CUstream capturing;

static CUgraph end_capture(CUstream stream, size_t expected_nodes)
{
    CUgraph graph;
    size_t nodes;

    CHECK(cuStreamEndCapture(stream, &graph));
    CHECK(cuGraphGetNodes(graph, NULL, &nodes));
    EXPECT_EQUAL(nodes, expected_nodes);
    return graph;
}

static void capture_nothing(void)
{
    CHECK(cuStreamBeginCapture(capturing, CU_STREAM_CAPTURE_MODE_GLOBAL));
    EXPECT(produced());
    CHECK(cuGraphDestroy(end_capture(capturing, 0)));
}

SCENARIO(settles_first)
{
    capturing = non_blocking_stream();
    expect_settled_by("a capture", capture_nothing);
}

/* Captures the very sequence that Slipstream has been holding and replaying. */
static void capture_and_replay(CUstream stream, void (*midway)(void))
{
    struct model model = model_create(stream);
    CUgraphExec exec;

    model_run(&model, WARM_STEPS);
    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (unsigned step = 0; step < CAPTURED_STEPS; step++) {
        LAUNCH_BLOCKS(model.mix, MODEL_BLOCKS, stream, &model.cells, &step);
        if (step == CAPTURED_STEPS / 2)
            midway();
    }
    CHECK(cuGraphInstantiate(&exec, end_capture(stream, CAPTURED_STEPS), 0));

    for (int replay = 0; replay < REPLAYS; replay++) {
        CHECK(cuGraphLaunch(exec, stream));
        for (unsigned step = 0; step < CAPTURED_STEPS; step++)
            model_account(&model, MODEL_BLOCKS, step);
        model_run(&model, WARM_STEPS);
    }
    model_verify(&model);
}

/* A wait, query or free that Slipstream made now, on any thread, would spoil the capture. */
static void print_and_pause(void)
{
    EXPECT(time(NULL) > 0);
    puts("capturing");
    CHECK(fflush(stdout));
    usleep(20000);
}

static void stay_idle(void)
{
    sleep(IDLE_S);
}

SCENARIO(own_stream)
{
    capture_and_replay(blocking_stream(), print_and_pause);
}

SCENARIO(per_thread_stream)
{
    capture_and_replay(CU_STREAM_PER_THREAD, print_and_pause);
}

SCENARIO(beside_idle_pool)
{
    CHECK(cuMemFree(ADDRESS(device_memory(MIB))));
    capture_and_replay(non_blocking_stream(), stay_idle);
}

SCENARIO(across_two_streams)
{
    CUstream origin = non_blocking_stream(), branch = non_blocking_stream();
    int *first = device_buffer(), *second = device_buffer();
    CUevent fork = untimed_event(), join = untimed_event();
    CUgraphExec exec;

    warm_up(origin);
    warm_up(branch);
    CHECK(cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_GLOBAL));
    launch_fill(origin, first, 7, SLOW_US);
    CHECK(cuEventRecord(fork, origin));
    CHECK(cuStreamWaitEvent(branch, fork, 0));
    launch_relay(branch, second, first, 0);
    CHECK(cuEventRecord(join, branch));
    CHECK(cuStreamWaitEvent(origin, join, 0));
    CHECK(cuGraphInstantiate(&exec, end_capture(origin, 2), 0));

    CHECK(cuGraphLaunch(exec, origin));
    CRITICAL_WAIT(origin);
    EXPECT_DEVICE(branch, second, 7);
}

static void wait_and_free(void *stream)
{
    let_threads_go_quiet();
    expect_real_waits(stream);
    CHECK(cuMemFree(ADDRESS(device_buffer())));
}

SCENARIO(while_other_thread_works)
{
    CUstream other = non_blocking_stream();

    capturing = non_blocking_stream();
    warm_up(capturing);
    produce(other, kit.scratch, -1);
    CHECK(cuStreamBeginCapture(capturing, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    launch_fill(capturing, kit.scratch, 1, 0);
    on_other_thread(wait_and_free, other);
    launch_fill(capturing, kit.scratch, 2, 0);
    CHECK(cuGraphDestroy(end_capture(capturing, 2)));
}

/* Studying a kernel takes questions that would end the capture. */
SCENARIO(first_launch_of_a_kernel)
{
    CUstream stream = non_blocking_stream();

    warm_up(stream);
    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    launch_relay(stream, kit.scratch, kit.scratch, 0);
    launch_relay(stream, kit.scratch, kit.scratch, 0);
    CHECK(cuGraphDestroy(end_capture(stream, 2)));
}

/* So does studying a stream. libc's own dlsym finds a way to create one unseen. */
SCENARIO(stream_of_unknown_origin)
{
    __typeof__(dlsym) *find = dlvsym(dlopen("libc.so.6", RTLD_NOW), "dlsym", "GLIBC_2.2.5");
    __typeof__(cuStreamCreate) *create = find(dlopen("libcuda.so.1", RTLD_NOW), "cuStreamCreate");
    CUstream stream;

    warm_up(NULL);
    CHECK(create(&stream, CU_STREAM_NON_BLOCKING));
    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    launch_fill(stream, kit.scratch, 1, 0);
    CHECK(cuGraphDestroy(end_capture(stream, 1)));
}

/* Slipstream drops its graphs at such a change, and destroying one would end the capture. */
static void change_an_attribute(void)
{
    CHECK(cuFuncSetAttribute(kit.fill, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1024));
}

SCENARIO(attribute_changes_midway)
{
    capture_and_replay(non_blocking_stream(), change_an_attribute);
}
