/* What only a GPU can show: streams, waits, graphs, kinds of memory, and repeatable sums.
 *
 * usage: streams SCENARIO */
#include "gpu.h"

#include <sched.h>

enum { N = 300000 };

static cudaStream_t stream;
static slip_exec waiting, nosync;
static _Atomic bool is_open;

static void wait_at_gate(void *unused)
{
    (void)unused;
    while (!is_open)
        sched_yield();
}

static void close_gate(cudaStream_t gated)
{
    is_open = false;
    CUDA(cudaLaunchHostFunc(gated, wait_at_gate, NULL));
}

/* Every primitive, with results in device memory. Leaves the sum of the odd numbers below N in
 * results[0], their count in results[1], and the size of their union with all in results[2]. */
static void queue_pipeline(slip_exec exec, int *memory, int64_t *results)
{
    slip_range all = SLIP_ARRAY(memory, N), odd = SLIP_ARRAY(memory + N, N);
    slip_range both = SLIP_ARRAY(memory + 2 * (size_t)N, 2 * (int64_t)N),
               half = slip_slice(odd, 0, N / 2);

    OK(slip_exclusive_scan(exec, slip_constant(SLIP_VALUE(1), N), all, SLIP_VALUE(0), SLIP_PLUS));
    OK(slip_shuffle(exec, all, 1));
    OK(slip_copy_if(exec, all, odd, SLIP_OP("x % 2"), results + 1));
    OK(slip_sort(exec, all, SLIP_LESS));
    OK(slip_sort(exec, half, SLIP_OP("y > x")));
    OK(slip_set_union(exec, all, half, both, SLIP_LESS, results + 2));
    OK(slip_reduce(exec, half, SLIP_PLUS, SLIP_INTO(results)));
}

struct pipeline {
    int *memory;
    int64_t *results;
};

static struct pipeline make_pipeline(void)
{
    return (struct pipeline){on_device(sizeof(int[4][N])), on_device(sizeof(int64_t[3]))};
}

/* Also spoils the results, so that the next check shows new ones. */
static void check_pipeline(struct pipeline pipeline)
{
    slip_range results = SLIP_ARRAY(pipeline.results, 3);
    int64_t seen[3];

    for (int i = 0; i < 3; i++) {
        OK(slip_get_value(nosync, results, i, SLIP_INTO(&seen[i])));
        OK(slip_assign_value(nosync, results, i, SLIP_VALUE(-1)));
    }
    HOLDS(seen, int64_t, (int64_t)N *N / 4, N / 2, N);
}

/* Loading a kernel waits for the whole device, so a gate closes only after a first run. */
static struct pipeline warm_pipeline(void)
{
    struct pipeline pipeline = make_pipeline();

    queue_pipeline(waiting, pipeline.memory, pipeline.results);
    check_pipeline(pipeline);
    return pipeline;
}

static void avoids_the_default_stream(void)
{
    struct pipeline pipeline = warm_pipeline();

    close_gate(cudaStreamLegacy);
    queue_pipeline(waiting, pipeline.memory, pipeline.results);
    check_pipeline(pipeline);
    EXPECT(cudaStreamQuery(cudaStreamLegacy) == cudaErrorNotReady);
    is_open = true;
    CUDA(cudaDeviceSynchronize());
}

static void nosync_does_not_wait(void)
{
    struct pipeline pipeline = warm_pipeline();

    close_gate(stream);
    queue_pipeline(nosync, pipeline.memory, pipeline.results);
    EXPECT(cudaStreamQuery(stream) == cudaErrorNotReady);
    is_open = true;
    check_pipeline(pipeline);
    OK(slip_sort(waiting, SLIP_ARRAY(pipeline.memory, N), SLIP_LESS));
    CUDA(cudaStreamQuery(stream));
}

static void device_results_do_not_wait(void)
{
    struct pipeline pipeline = warm_pipeline();
    slip_range all = SLIP_ARRAY(pipeline.memory, N), odd = SLIP_ARRAY(pipeline.memory + N, N);
    int64_t *results = pipeline.results, seen[2];

    close_gate(stream);
    OK(slip_copy_if(waiting, all, odd, SLIP_OP("x % 2"), results + 1));
    OK(slip_reduce(waiting, slip_slice(odd, 0, N / 2), SLIP_PLUS, SLIP_INTO(results)));
    EXPECT(cudaStreamQuery(stream) == cudaErrorNotReady);
    is_open = true;
    OK(slip_copy(waiting, SLIP_ARRAY(results, 2), SLIP_ARRAY(seen, 2)));
    HOLDS(seen, int64_t, (int64_t)N *N / 4, N / 2);
}

/* Run alone, this captures every first call too. */
static void replays_in_a_graph(void)
{
    struct pipeline pipeline = make_pipeline();
    cudaGraph_t graph;
    cudaGraphExec_t replay;

    CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue_pipeline(nosync, pipeline.memory, pipeline.results);
    CUDA(cudaStreamEndCapture(stream, &graph));
    CUDA(cudaGraphInstantiate(&replay, graph, 0));
    for (int i = 0; i < 3; i++) {
        CUDA(cudaGraphLaunch(replay, stream));
        check_pipeline(pipeline);
    }
    CUDA(cudaGraphExecDestroy(replay));
    CUDA(cudaGraphDestroy(graph));
}

static void *lend(void *live, size_t size, void *on)
{
    void *memory;

    CUDA(cudaMallocAsync(&memory, size, on));
    CUDA(cudaMemsetAsync(memory, 1, size, on));
    ++*(int *)live;
    return memory;
}

static void take_back(void *live, void *memory, size_t size, void *on)
{
    CUDA(cudaMemsetAsync(memory, 0xff, size, on));
    CUDA(cudaFreeAsync(memory, on));
    --*(int *)live;
}

static void uses_an_allocator(void)
{
    struct pipeline pipeline = make_pipeline();
    int live = 0;
    slip_allocator allocator = {lend, take_back, &live};

    queue_pipeline(slip_with_allocator(nosync, &allocator), pipeline.memory, pipeline.results);
    check_pipeline(pipeline);
    EXPECT(live == 0);
}

enum kind { PAGEABLE, PINNED, MANAGED, DEVICE, KIND_COUNT };
enum { COPIED = 1000, COPY_ROOM = sizeof(int[2][COPIED]) };

static int *allocate(enum kind kind)
{
    static int pageable[2][2 * COPIED], used;
    void *memory = kind == DEVICE ? on_device(COPY_ROOM) : NULL;

    if (kind == PINNED)
        memory = pinned(COPY_ROOM);
    if (kind == MANAGED)
        CUDA(cudaMallocManaged(&memory, COPY_ROOM, cudaMemAttachGlobal));
    return kind == PAGEABLE ? pageable[used++ % 2] : memory;
}

static void check_copies(slip_exec exec, int *from, int *to)
{
    slip_range in = SLIP_ARRAY(from, COPIED), out = SLIP_ARRAY(to, COPIED);
    slip_range evens = SLIP_STRIDED(from, COPIED, 2), odds = SLIP_STRIDED(to + 1, COPIED, 2);
    slip_range negated = slip_transformed(in.type, &evens, SLIP_NEGATE);
    int seen[2 * COPIED];

    for (int i = 0; i < 2 * COPIED; i++)
        seen[i] = i;
    CUDA(cudaMemcpy(from, seen, COPY_ROOM, cudaMemcpyDefault));
    CUDA(cudaMemcpy(to, seen + 1, COPY_ROOM / 2, cudaMemcpyDefault));
    CUDA(cudaDeviceSynchronize());
    OK(slip_copy_n(exec, in, 10, out));
    OK(slip_uninitialized_copy(exec, slip_slice(in, 10, COPIED - 10),
                               slip_slice(out, 10, COPIED - 10)));
    OK(slip_uninitialized_copy_n(exec, slip_slice(negated, 1, COPIED - 1), COPIED / 2, odds));
    CUDA(cudaMemcpy(seen, to, COPY_ROOM / 2, cudaMemcpyDefault));
    for (int i = 0; i < COPIED; i++)
        EXPECT(seen[i] == (i % 2 ? -(i + 1) : i));
}

static void copies_between_all_memories(void)
{
    for (enum kind from = 0; from < KIND_COUNT; from++) {
        for (enum kind to = 0; to < KIND_COUNT; to++) {
            check_copies(waiting, allocate(from), allocate(to));
            check_copies(slip_host(), allocate(from), allocate(to));
        }
    }
}

static void refuses_unreachable_memory(void)
{
    slip_range device = SLIP_ARRAY(allocate(DEVICE), 9),
               pageable = SLIP_ARRAY(allocate(PAGEABLE), 9);
    int reaches_pageable;

    CUDA(cudaDeviceGetAttribute(&reaches_pageable, cudaDevAttrPageableMemoryAccess, 0));
    FAILS(SLIP_UNREACHABLE, "device memory", slip_fill(slip_host(), device, SLIP_VALUE(1)));
    if (!reaches_pageable)
        FAILS(SLIP_UNREACHABLE, "pageable", slip_fill(waiting, pageable, SLIP_VALUE(1)));
    OK(slip_fill(waiting, device, SLIP_VALUE(1)));
}

static void sums_repeat_exactly(void)
{
    enum { LONG = 20000003 };
    float *memory = on_device(sizeof(float[3][LONG])), first_sum, sum;
    slip_range in = SLIP_ARRAY(memory, LONG), first = SLIP_ARRAY(memory + LONG, LONG);
    slip_range again = SLIP_ARRAY(memory + 2 * (size_t)LONG, LONG);
    bool is_same;

    OK(slip_tabulate(nosync, in, SLIP_OP("sin(x * 0.37) * (x % 1000)")));
    OK(slip_reduce(nosync, in, SLIP_PLUS, SLIP_INTO(&first_sum)));
    OK(slip_inclusive_scan(nosync, in, first, SLIP_PLUS));
    for (int run = 0; run < 20; run++) {
        OK(slip_reduce(nosync, in, SLIP_PLUS, SLIP_INTO(&sum)));
        OK(slip_inclusive_scan(nosync, in, again, SLIP_PLUS));
        OK(slip_equal(nosync, first, again, SLIP_EQUAL_TO, &is_same));
        EXPECT(sum == first_sum && is_same);
    }
}

/* Matches lie in several rounds of the grid, and blocks that stop early must not hide the first. */
static void finds_the_first_of_many(void)
{
    slip_range numbers = slip_counting(SLIP_VALUE(0), SLIP_VALUE(1), 200000000);
    int64_t at;

    for (int first = 1; first < 150000000; first = first * 3 + 1) {
        OK(slip_find_if(nosync, numbers, SLIP_OP("x == first || x > first + 3000000", first), &at));
        EXPECT(at == first);
    }
}

/* Leaves the context unusable. */
static void reports_a_fault(void)
{
    int *nowhere = NULL, sum = 7;
    slip_range numbers = slip_counting(SLIP_VALUE(0), SLIP_VALUE(1), 10);

    FAILS(SLIP_DEVICE_ERROR, "ILLEGAL_ADDRESS",
          slip_transform_reduce(nosync, numbers, SLIP_OP("nowhere[x]", nowhere), SLIP_VALUE(0),
                                SLIP_PLUS, SLIP_INTO(&sum)));
    EXPECT(sum == 7);
}

static void open_stream(void)
{
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    waiting = slip_on(stream);
    nosync = slip_nosync(waiting);
}

static void survives_a_reset(void)
{
    warm_pipeline();
    OK(slip_release_temporaries(waiting));
    CUDA(cudaDeviceReset());
    open_stream();
    warm_pipeline();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {SCENARIO(replays_in_a_graph),
                                                SCENARIO(avoids_the_default_stream),
                                                SCENARIO(nosync_does_not_wait),
                                                SCENARIO(device_results_do_not_wait),
                                                SCENARIO(uses_an_allocator),
                                                SCENARIO(copies_between_all_memories),
                                                SCENARIO(refuses_unreachable_memory),
                                                SCENARIO(sums_repeat_exactly),
                                                SCENARIO(finds_the_first_of_many),
                                                SCENARIO(survives_a_reset),
                                                SCENARIO(reports_a_fault)};

    EXPECT(argc == 2);
    require_gpu();
    open_stream();
    run_scenario(scenarios, COUNT_OF(scenarios), argv[1]);
}
