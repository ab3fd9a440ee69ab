/* Independent launches on one stream, which a graph may run in any order. The suite runs these with
 * WITH_PTX=1. */
#include "harness/witness.h"

enum { REPLICA_COUNT = 8, STEP_COUNT = 1200 };

static struct {
    CUstream stream;
    CUmodule module;
    CUfunction mix_from;
    int *cells[REPLICA_COUNT], *constants;
    unsigned expected[REPLICA_COUNT];
} replicas;

/* All lie in one allocation. */
static void create_replicas(void)
{
    int *memory = device_memory((size_t)(REPLICA_COUNT + 1) * BUFFER_BYTES);

    replicas =
        (typeof(replicas)){.stream = non_blocking_stream(), .module = gpu_load(&accesses_image)};
    replicas.mix_from = gpu_function(replicas.module, "mix_from");
    replicas.constants = memory + (ptrdiff_t)REPLICA_COUNT * BLOCK_THREADS;
    for (ptrdiff_t i = 0; i < REPLICA_COUNT; i++)
        replicas.cells[i] = memory + i * BLOCK_THREADS;
    CHECK(cuMemsetD32(ADDRESS(memory), 0, (size_t)(REPLICA_COUNT + 1) * BLOCK_THREADS));
    CHECK(cuCtxSynchronize());
}

/* A negative `from` is the constants. */
static void mix_replica(int to, int from)
{
    LAUNCH(replicas.mix_from, replicas.stream, &replicas.cells[to],
           from < 0 ? &replicas.constants : &replicas.cells[from]);
    replicas.expected[to] =
        MIXED(replicas.expected[to], (from < 0 ? 0 : replicas.expected[from]) + 1);
}

static void verify_replicas(void)
{
    for (int i = 0; i < REPLICA_COUNT; i++)
        EXPECT_DEVICE(replicas.stream, replicas.cells[i], (int)replicas.expected[i]);
}

static void run_steps(void (*run_step)(int step))
{
    create_replicas();
    for (int step = 0; step < STEP_COUNT; step++) {
        run_step(step);
        CHECK(cuStreamSynchronize(replicas.stream));
    }
    verify_replicas();
}

static void mix_independently(int)
{
    for (int i = 0; i < REPLICA_COUNT; i++)
        mix_replica(i, -1);
}

SCENARIO(independent)
{
    run_steps(mix_independently);
}

/* Each pair has a read after a write, and then a write after a read. */
static void mix_pairs(int)
{
    for (int i = 0; i < REPLICA_COUNT; i += 2) {
        mix_replica(i, -1);
        mix_replica(i + 1, i);
    }
}

SCENARIO(dependent_pairs)
{
    run_steps(mix_pairs);
}

static void mix_pairs_later(int step)
{
    (step < STEP_COUNT / 2 ? mix_independently : mix_pairs)(step);
}

SCENARIO(arguments_come_to_alias)
{
    run_steps(mix_pairs_later);
}

static void mix_in_chain(int)
{
    for (int i = 0; i < REPLICA_COUNT; i++)
        mix_replica(i, (i + REPLICA_COUNT - 1) % REPLICA_COUNT);
}

SCENARIO(chain)
{
    run_steps(mix_in_chain);
}

static void mix_with_copy(int step)
{
    mix_independently(step);
    CHECK(cuMemcpyDtoDAsync(ADDRESS(replicas.cells[0]), ADDRESS(replicas.cells[1]), BUFFER_BYTES,
                            replicas.stream));
    replicas.expected[0] = replicas.expected[1];
    mix_replica(2, 0);
}

SCENARIO(with_copies)
{
    run_steps(mix_with_copy);
}

static void mix_through_variable(int step)
{
    mix_independently(step);
    LAUNCH(gpu_function(replicas.module, "store_operand"), replicas.stream, &step);
    LAUNCH(gpu_function(replicas.module, "mix_stored_operand"), replicas.stream,
           &replicas.cells[0]);
    replicas.expected[0] = MIXED(replicas.expected[0], step);
    LAUNCH(gpu_function(replicas.module, "store_operand"), replicas.stream, &(unsigned){0});
}

SCENARIO(through_variable)
{
    run_steps(mix_through_variable);
}

/* The loaded index makes the kernel write the next replica. */
static void mix_with_loaded_index(int step)
{
    static int *indexes;

    if (!indexes) {
        int host[BLOCK_THREADS];

        for (int i = 0; i < BLOCK_THREADS; i++)
            host[i] = BLOCK_THREADS + i;
        indexes = device_buffer();
        CHECK(cuMemcpyHtoD(ADDRESS(indexes), host, sizeof host));
        CHECK(cuCtxSynchronize());
    }
    mix_independently(step);
    mix_replica(2, 1);
    LAUNCH(gpu_function(replicas.module, "scatter"), replicas.stream, &replicas.cells[0], &indexes,
           &step, &(unsigned){0});
    replicas.expected[1] = step;
}

SCENARIO(with_loaded_index)
{
    run_steps(mix_with_loaded_index);
}

SCENARIO(timed_by_kernels)
{
    uint64_t *times = device_memory(BUFFER_BYTES), host[2];

    create_replicas();

    CUfunction store_time = gpu_function(replicas.module, "store_time");

    for (int step = 0; step < STEP_COUNT / 4; step++) {
        LAUNCH(store_time, replicas.stream, &times);
        mix_independently(step);
        LAUNCH(store_time, replicas.stream, &(uint64_t *){times + 1});
        CHECK(cuStreamSynchronize(replicas.stream));
        if (step % 8 != 7)
            continue;
        download(replicas.stream, host, times, sizeof host);
        EXPECT(host[0] <= host[1]);
    }
    verify_replicas();
}

/* Another stream takes the last replica's write as a sign that the first has been written. */
static void observe_order(bool is_observer_first)
{
    CUstream observer = non_blocking_stream();
    int *observed = device_buffer();

    create_replicas();

    CUfunction relay_at_flag = gpu_function(replicas.module, "relay_at_flag");
    int **first = &replicas.cells[0], **last = &replicas.cells[REPLICA_COUNT - 1];

    for (int value = 0; value < STEP_COUNT + 200; value++) {
        /* An observer that comes later ends branching for a while. */
        bool is_observed =
            value < 2 || (is_observer_first ? value % 50 == 49 : value % STEP_COUNT == 99);

        if (is_observed && is_observer_first)
            LAUNCH(relay_at_flag, observer, &observed, first, last, &value);
        for (int i = 0; i < REPLICA_COUNT; i++)
            launch_fill(replicas.stream, replicas.cells[i], value, i ? 0 : 20);
        if (is_observed && !is_observer_first)
            LAUNCH(relay_at_flag, observer, &observed, first, last, &value);
        CHECK(cuCtxSynchronize());
        CHECK(cuStreamQuery(replicas.stream));
        if (is_observed)
            EXPECT_DEVICE(observer, observed, value);
    }
}

SCENARIO(observer_launched_before)
{
    observe_order(true);
}

SCENARIO(observer_launched_after)
{
    observe_order(false);
}

SCENARIO(capture_afterwards)
{
    CUstream stream = non_blocking_stream();
    CUgraph graph;

    run_steps(mix_independently);
    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    launch_fill(stream, kit.scratch, 0, 0);
    CHECK(cuStreamEndCapture(stream, &graph));
}
