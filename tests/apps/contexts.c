/* Several contexts: one on each device, or two on the only device. Most scenarios run once for each
 * context as the producer, with the next context as the consumer. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/model.h"
#include "harness/witness.h"

enum {
    MAX_CONTEXTS = 8,
    MAX_TRACKED_CONTEXTS = 64,
    STEP_COUNT = 2000,
    ALLOCATION_COUNT = 200,
    EXIT_FAULT_SEEN = 3,
};

static struct kit kits[MAX_CONTEXTS];
static int context_count;

static void open_contexts_up_to(int count)
{
    for (; context_count < count && context_count < MAX_CONTEXTS; context_count++) {
        if (context_count > 0)
            kit_attach(gpu_open_context(context_count));
        kits[context_count] = kit;
    }
}

static void open_contexts(void)
{
    witness(); /* allocates in the first context, which no scenario destroys */
    open_contexts_up_to(gpu_count_devices() > 1 ? gpu_count_devices() : 2);
}

/* Makes a context current, and its objects those of the kit. */
static void select_context(int index)
{
    kit = kits[index % context_count];
    CHECK(cuCtxSetCurrent(kit.context));
}

/* Under --expect-early, fails unless the current context defers a wait on `stream`. */
static void expect_deferral(CUstream stream)
{
    EACH_ROUND (value) {
        produce(stream, kit.scratch, value);
        CHECK(cuStreamSynchronize(stream));
        note_return();
        EXPECT_DEVICE(stream, kit.scratch, value);
    }
}

struct endpoint {
    int index;
    CUcontext context;
    CUstream stream, second_stream;
    int *buffer;
};

struct pair {
    struct endpoint producer, consumer;
};

static struct endpoint create_endpoint(int index)
{
    select_context(index);
    return (struct endpoint){index, kit.context, non_blocking_stream(), non_blocking_stream(),
                             device_buffer()};
}

/* Each round starts with the producer current. Both contexts must defer waits afterwards. */
static void run_on_each_pair(void (*run_round)(const struct pair *, int value))
{
    bool expects_deferral = expect_early;

    open_contexts();
    for (int i = 0; i < context_count; i++) {
        struct pair pair;

        pair.producer = create_endpoint(i);
        pair.consumer = create_endpoint(i + 1);
        EACH_ROUND (value) {
            select_context(pair.consumer.index);
            warm_up(pair.consumer.stream);
            select_context(pair.producer.index);
            run_round(&pair, value);
        }
        expect_early = expects_deferral;
        select_context(pair.producer.index);
        expect_deferral(pair.producer.stream);
        select_context(pair.consumer.index);
        expect_deferral(pair.consumer.stream);
    }
}

#define PAIR_SCENARIO(name)                                                                        \
    static void run_round_of_##name(const struct pair *pair, int value);                           \
    SCENARIO(name)                                                                                 \
    {                                                                                              \
        run_on_each_pair(run_round_of_##name);                                                     \
    }                                                                                              \
    static void run_round_of_##name(const struct pair *pair, int value)

/* Exempts the current pair's rounds from --expect-early, because their critical wait is real. */
static void waive_early_return(void)
{
    expect_early = false;
}

/* Fills the producer's buffer, makes the critical wait, and makes the consumer current. */
static void produce_and_switch(const struct pair *pair, int value)
{
    produce(pair->producer.stream, pair->producer.buffer, value);
    CRITICAL_WAIT(pair->producer.stream);
    select_context(pair->consumer.index);
}

/* Reads through a kernel, which Slipstream has no reason to order behind another context. */
static void expect_buffer(const struct endpoint *endpoint, CUstream stream, int value)
{
    select_context(endpoint->index);
    launch_relay(stream, kit.scratch, endpoint->buffer, 0);
    EXPECT_DEVICE(stream, kit.scratch, value);
}

/* Copies from the producer's buffer to the consumer's. */

enum copy_call { COPY_PEER, COPY_PEER_3D, COPY_UNIFIED, COPY_DEVICE_TO_DEVICE };

/* A null `stream` selects the blocking form of `call`. */
static CUresult copy_to_consumer(const struct pair *pair, enum copy_call call, CUstream stream)
{
    CUdeviceptr to = ADDRESS(pair->consumer.buffer), from = ADDRESS(pair->producer.buffer);
    CUcontext to_context = pair->consumer.context, from_context = pair->producer.context;
    const size_t size = BUFFER_BYTES;
    CUDA_MEMCPY3D_PEER request = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                  .srcDevice = from,
                                  .srcContext = from_context,
                                  .srcPitch = size / 4,
                                  .srcHeight = 2,
                                  .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                  .dstDevice = to,
                                  .dstContext = to_context,
                                  .dstPitch = size / 4,
                                  .dstHeight = 2,
                                  .WidthInBytes = size / 4,
                                  .Height = 2,
                                  .Depth = 2};

    switch (call) {
    case COPY_PEER:
        return stream ? cuMemcpyPeerAsync(to, to_context, from, from_context, size, stream)
                      : cuMemcpyPeer(to, to_context, from, from_context, size);
    case COPY_PEER_3D:
        return stream ? cuMemcpy3DPeerAsync(&request, stream) : cuMemcpy3DPeer(&request);
    case COPY_UNIFIED:
        return stream ? cuMemcpyAsync(to, from, size, stream) : cuMemcpy(to, from, size);
    default:
        return stream ? cuMemcpyDtoDAsync(to, from, size, stream) : cuMemcpyDtoD(to, from, size);
    }
}

/* The consumer copies, after a wait in the producer. */
static void pull_buffer(const struct pair *pair, int value, enum copy_call call, CUstream stream)
{
    produce_and_switch(pair, value);
    CHECK(copy_to_consumer(pair, call, stream));
    expect_buffer(&pair->consumer, stream, value);
}

/* The producer copies, and its wait alone orders the consumer's kernel. */
static void push_buffer(const struct pair *pair, int value, enum copy_call call)
{
    waive_early_return();
    produce(pair->producer.stream, pair->producer.buffer, value);
    CHECK(copy_to_consumer(pair, call, pair->producer.stream));
    CRITICAL_WAIT(pair->producer.stream);
    expect_buffer(&pair->consumer, pair->consumer.stream, value);
}

#define COPY_SCENARIOS(name, call)                                                                 \
    PAIR_SCENARIO(pull_##name)                                                                     \
    {                                                                                              \
        pull_buffer(pair, value, call, nullptr);                                                   \
    }                                                                                              \
    PAIR_SCENARIO(pull_##name##_async)                                                             \
    {                                                                                              \
        pull_buffer(pair, value, call, pair->consumer.stream);                                     \
    }                                                                                              \
    PAIR_SCENARIO(push_##name)                                                                     \
    {                                                                                              \
        push_buffer(pair, value, call);                                                            \
    }

COPY_SCENARIOS(peer, COPY_PEER)
COPY_SCENARIOS(peer_3d, COPY_PEER_3D)
COPY_SCENARIOS(unified, COPY_UNIFIED)
COPY_SCENARIOS(device_to_device, COPY_DEVICE_TO_DEVICE)

/* With only two contexts, the third is the producer. */
PAIR_SCENARIO(copy_in_third_context)
{
    produce_and_switch(pair, value);
    select_context(pair->consumer.index + 1);
    CHECK(copy_to_consumer(pair, COPY_PEER, CU_STREAM_PER_THREAD));
    CHECK(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    expect_buffer(&pair->consumer, pair->consumer.stream, value);
}

/* No wait: only the serialization of cuMemcpyPeer orders launches that may still be buffered. */
PAIR_SCENARIO(peer_copy_between_legacy_streams)
{
    if (!gpu_is_stand_in() && gpu_count_devices() < 2)
        skip("CUDA documents this order only between devices");
    waive_early_return();
    for (int i = 0; i < 200; i++)
        launch_fill(nullptr, pair->producer.buffer, i < 199 ? -1 : value, 0);
    select_context(pair->consumer.index);
    CHECK(copy_to_consumer(pair, COPY_PEER, nullptr));
    select_context(pair->producer.index);
    launch_fill(nullptr, pair->producer.buffer, -1, 0);
    expect_buffer(&pair->producer, nullptr, -1);
    expect_buffer(&pair->consumer, nullptr, value);
}

PAIR_SCENARIO(download)
{
    int host[BLOCK_THREADS];

    produce_and_switch(pair, value);
    CHECK(cuMemcpyDtoH(host, ADDRESS(pair->producer.buffer), sizeof host));
    EXPECT_HOST(host, value);
}

/* Enough small copies for Slipstream to try a helper kernel, which cannot reach that memory. */
PAIR_SCENARIO(small_downloads)
{
    produce_and_switch(pair, value);
    for (int i = 0, word; i < BLOCK_THREADS; i++) {
        CHECK(cuMemcpyDtoH(&word, ADDRESS(kit.scratch), sizeof word));
        launch_fill(nullptr, kit.scratch, i, 0);
        CHECK(cuMemcpyDtoH(&word, ADDRESS(pair->producer.buffer + i), sizeof word));
        EXPECT_EQUAL(word, value);
    }
}

static void expect_overwritten(const struct pair *pair, int value)
{
    CHECK(cuStreamSynchronize(pair->consumer.stream));
    expect_buffer(&pair->producer, pair->producer.stream, value);
}

PAIR_SCENARIO(upload)
{
    int host[BLOCK_THREADS];

    set_buffer(host, -value);
    produce_and_switch(pair, value);
    CHECK(cuMemcpyHtoDAsync(ADDRESS(pair->producer.buffer), host, sizeof host,
                            pair->consumer.stream));
    expect_overwritten(pair, -value);
}

PAIR_SCENARIO(memset)
{
    if (!gpu_is_stand_in())
        skip("a GPU may need peer access for a memset of another context's memory");
    produce_and_switch(pair, value);
    CHECK(cuMemsetD32Async(ADDRESS(pair->producer.buffer), -value, BLOCK_THREADS,
                           pair->consumer.stream));
    expect_overwritten(pair, -value);
}

/* Events and streams of another context. */

/* Leaves the consumer current. */
static void chain_to_consumer(const struct pair *pair, CUstream producer_stream)
{
    select_context(pair->producer.index);
    CUevent event = untimed_event();

    CHECK(cuEventRecord(event, producer_stream));
    select_context(pair->consumer.index);
    CHECK(cuStreamWaitEvent(pair->consumer.stream, event, 0));
    CHECK(cuEventDestroy(event));
}

PAIR_SCENARIO(event_after_wait)
{
    produce_and_switch(pair, value);
    chain_to_consumer(pair, pair->producer.second_stream);
    CHECK(cuStreamSynchronize(pair->consumer.stream));
    EXPECT(produced());
}

/* A wait in the consumer orders two streams of the producer. */
PAIR_SCENARIO(wait_after_event)
{
    waive_early_return();
    produce(pair->producer.stream, pair->producer.buffer, value);
    chain_to_consumer(pair, pair->producer.stream);
    launch_fill(pair->consumer.stream, kit.scratch, value, 0);
    CRITICAL_WAIT(pair->consumer.stream);
    expect_buffer(&pair->producer, pair->producer.second_stream, value);
}

PAIR_SCENARIO(copy_on_foreign_stream)
{
    produce_and_switch(pair, value);
    EXPECT_DEVICE(pair->producer.second_stream, pair->producer.buffer, value);
}

PAIR_SCENARIO(wait_on_foreign_stream)
{
    waive_early_return();
    produce(pair->producer.stream, pair->producer.buffer, value);
    select_context(pair->consumer.index);
    CRITICAL_WAIT(pair->producer.stream);
    expect_buffer(&pair->producer, pair->producer.second_stream, value);
}

PAIR_SCENARIO(query_of_foreign_stream)
{
    produce_and_switch(pair, value);
    CHECK(cuStreamQuery(pair->producer.stream));
    EXPECT(produced());
}

PAIR_SCENARIO(destroy_foreign_stream)
{
    CUstream stream = non_blocking_stream();

    produce(stream, pair->producer.buffer, value);
    CRITICAL_WAIT(stream);
    select_context(pair->consumer.index);
    CHECK(cuStreamDestroy(stream));
    expect_buffer(&pair->producer, pair->producer.second_stream, value);
}

/* Memory of another context. */

/* Whichever context gets the address next, the kernel behind the wait must not write to it. */
PAIR_SCENARIO(foreign_free)
{
    int *block = device_buffer();

    produce(pair->producer.stream, block, value);
    CHECK(cuStreamSynchronize(pair->producer.stream));
    note_return();
    select_context(pair->consumer.index);
    CHECK(cuMemFree(ADDRESS(block)));
    EXPECT_EQUAL(cuMemFree(ADDRESS(block)), CUDA_ERROR_INVALID_VALUE);
    for (int offset = 1; offset >= 0; offset--) {
        select_context(pair->producer.index + offset);
        block = device_buffer();
        launch_fill(nullptr, block, -value, 0);
        CHECK(cuMemGetInfo(&(size_t){0}, &(size_t){0}));
        EXPECT_DEVICE(nullptr, block, -value);
        CHECK(cuMemFree(ADDRESS(block)));
    }
}

static int *allocate_portable_buffer(void)
{
    void *buffer;

    CHECK(cuMemHostAlloc(&buffer, BUFFER_BYTES,
                         CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
    set_buffer(buffer, 0);
    return buffer;
}

enum pointer_path { PATH_ARGUMENT, PATH_FOREIGN_UPLOAD, PATH_UPLOAD_AND_PEER_COPY };

/* The last context writes pinned memory that the first allocated. `path` is how the pointer reaches
 * the kernel. The first context makes the upload and the peer copy. */
static void write_portable_memory(enum pointer_path path)
{
    open_contexts();
    struct pair pair;

    pair.consumer = create_endpoint(context_count - 1);
    CUstream stream = pair.consumer.stream;
    CUfunction fill_through = basic_kernel("fill_through");
    warm_up(stream);

    pair.producer = create_endpoint(0);
    int *pinned = allocate_portable_buffer();
    if (path != PATH_ARGUMENT) {
        int *slot = path == PATH_FOREIGN_UPLOAD ? pair.consumer.buffer : pair.producer.buffer;

        CHECK(cuMemcpyHtoD(ADDRESS(slot), (void *)&pinned, sizeof pinned));
        if (path == PATH_UPLOAD_AND_PEER_COPY)
            CHECK(copy_to_consumer(&pair, COPY_PEER, nullptr));
        CHECK(cuCtxSynchronize());
    }

    select_context(pair.consumer.index);
    for (int value = 1; value <= 2 * WARM_UP_WAITS; value++) {
        if (path == PATH_ARGUMENT)
            launch_fill(stream, pinned, value, SLOW_US);
        else
            LAUNCH(fill_through, stream, &pair.consumer.buffer, &value, &(unsigned){SLOW_US});
        CRITICAL_WAIT(stream);
        EXPECT_HOST(pinned, value);
    }
}

SCENARIO(portable_argument)
{
    write_portable_memory(PATH_ARGUMENT);
}

SCENARIO(portable_pointer_uploaded)
{
    write_portable_memory(PATH_FOREIGN_UPLOAD);
}

SCENARIO(portable_pointer_copied)
{
    write_portable_memory(PATH_UPLOAD_AND_PEER_COPY);
}

/* What drains another context, and what does not. */

PAIR_SCENARIO(independent_work)
{
    produce(pair->producer.stream, pair->producer.buffer, value);
    CHECK(cuStreamSynchronize(pair->producer.stream));
    select_context(pair->consumer.index);
    launch_fill(pair->consumer.stream, pair->consumer.buffer, -value, 0);
    CHECK(cuStreamSynchronize(pair->consumer.stream));
    note_return();
    expect_buffer(&pair->producer, pair->producer.second_stream, value);
    expect_buffer(&pair->consumer, pair->consumer.second_stream, -value);
}

/* `call` may use `event`, which belongs to the consumer and has the given flags. */
#define DRAIN_SCENARIO(name, event_flags, call)                                                    \
    PAIR_SCENARIO(name)                                                                            \
    {                                                                                              \
        CUevent event;                                                                             \
                                                                                                   \
        select_context(pair->consumer.index);                                                      \
        CHECK(cuEventCreate(&event, event_flags));                                                 \
        CHECK(cuEventRecord(event, pair->consumer.stream));                                        \
        CHECK(cuEventSynchronize(event));                                                          \
        select_context(pair->producer.index);                                                      \
        produce_and_switch(pair, value);                                                           \
        CHECK(call);                                                                               \
        EXPECT(produced());                                                                        \
        CHECK(cuEventDestroy(event));                                                              \
    }

DRAIN_SCENARIO(clock, CU_EVENT_DISABLE_TIMING, clock_gettime(CLOCK_MONOTONIC, &(struct timespec){}))
DRAIN_SCENARIO(output, CU_EVENT_DISABLE_TIMING, write(STDOUT_FILENO, "", 0))
DRAIN_SCENARIO(timing_event, CU_EVENT_DEFAULT, cuEventRecord(event, pair->consumer.stream))
DRAIN_SCENARIO(event_query, CU_EVENT_DISABLE_TIMING, cuEventQuery(event))
DRAIN_SCENARIO(event_wait, CU_EVENT_DISABLE_TIMING, cuEventSynchronize(event))
DRAIN_SCENARIO(memory_query, CU_EVENT_DISABLE_TIMING, cuMemGetInfo(&(size_t){0}, &(size_t){0}))

/* Gain in every context. */

/* Runs STEP_COUNT launches in each context, interleaved. */
static void run_interleaved(bool waits_after_launch)
{
    struct model models[MAX_CONTEXTS];

    open_contexts();
    const int count = context_count;
    for (int i = 0; i < count; i++) {
        select_context(i);
        models[i] = model_create(i % 2 ? nullptr : non_blocking_stream());
    }
    for (unsigned step = 0; step < STEP_COUNT; step++)
        for (int i = 0; i < count; i++) {
            select_context(i);
            model_launch(&models[i], MODEL_BLOCKS, step + i);
            if (waits_after_launch)
                CHECK(cuStreamSynchronize(models[i].stream));
        }
    for (int i = 0; i < count; i++) {
        select_context(i);
        model_verify(&models[i]);
    }
}

SCENARIO(interleaved_launches)
{
    run_interleaved(true);
}

SCENARIO(unsynchronized_launches)
{
    run_interleaved(false);
}

static void allocate_and_free(size_t size, int value)
{
    int *block = device_memory(size);

    launch_fill(nullptr, block, value, 0);
    if (value % 10 == 0)
        EXPECT_DEVICE(nullptr, block, value);
    CHECK(cuMemFree(ADDRESS(block)));
}

/* All contexts use one size. The mock driver faults a kernel on another context's block. */
SCENARIO(interleaved_allocations)
{
    open_contexts();
    for (int value = 1; value <= ALLOCATION_COUNT; value++)
        for (int i = 0; i < context_count; i++) {
            select_context(i);
            allocate_and_free(BUFFER_BYTES, value);
        }
}

static struct model thread_models[MAX_CONTEXTS];
static pthread_barrier_t thread_barrier;

/* After each round, copies the next thread's cells. Only that thread's waits order the copy. */
static void *run_context_thread(void *argument)
{
    struct model *model = argument;
    ptrdiff_t index = model - thread_models, next_index = (index + 1) % MAX_CONTEXTS;
    CUcontext context = kits[index].context;

    CHECK(cuCtxSetCurrent(context));
    for (int round = 0; round < ROUNDS; round++) {
        unsigned *cells = device_memory(sizeof model->expected);

        pause_host(QUIET_US);
        model_run(model, STEP_COUNT / 10 + index);
        pthread_barrier_wait(&thread_barrier);

        struct model copy = thread_models[next_index];
        CHECK(cuMemcpyPeerAsync(ADDRESS(cells), context, ADDRESS(copy.cells),
                                kits[next_index].context, sizeof copy.expected, model->stream));
        copy.cells = cells;
        copy.stream = model->stream;
        model_verify(&copy);
        CHECK(cuMemFree(ADDRESS(cells)));
        pthread_barrier_wait(&thread_barrier);
    }
    return nullptr;
}

SCENARIO(thread_per_context)
{
    pthread_t threads[MAX_CONTEXTS];

    open_contexts_up_to(MAX_CONTEXTS);
    for (int i = 0; i < MAX_CONTEXTS; i++) {
        select_context(i);
        thread_models[i] = model_create(non_blocking_stream());
    }
    CHECK(pthread_barrier_init(&thread_barrier, nullptr, MAX_CONTEXTS));
    for (int i = 0; i < MAX_CONTEXTS; i++)
        CHECK(pthread_create(&threads[i], nullptr, run_context_thread, &thread_models[i]));
    for (int i = 0; i < MAX_CONTEXTS; i++)
        CHECK(pthread_join(threads[i], nullptr));
}

/* Peer access. */

/* Leaves the consumer current. */
static struct pair create_pair(void)
{
    struct pair pair;

    open_contexts();
    pair.producer = create_endpoint(0);
    pair.consumer = create_endpoint(context_count - 1);
    return pair;
}

static struct pair create_peer_pair(void)
{
    int can_access = 0;

    if (gpu_count_devices() > 1)
        CHECK(cuDeviceCanAccessPeer(&can_access, gpu_count_devices() - 1, 0));
    if (!can_access)
        skip("there are no two devices with peer access");
    return create_pair();
}

/* The first round enables access while the producer's wait may be deferred. */
SCENARIO(peer_kernel)
{
    struct pair pair = create_peer_pair();

    for (int value = 1; value <= ROUNDS; value++) {
        select_context(pair.producer.index);
        produce_and_switch(&pair, value);
        EXPECT_EQUAL(cuCtxEnablePeerAccess(pair.producer.context, 0),
                     value == 1 ? CUDA_SUCCESS : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
        launch_relay(pair.consumer.stream, pair.consumer.buffer, pair.producer.buffer, 0);
        expect_buffer(&pair.consumer, pair.consumer.stream, value);

        produce(pair.consumer.stream, pair.producer.buffer, -value);
        CRITICAL_WAIT(pair.consumer.stream);
        expect_buffer(&pair.producer, pair.producer.stream, -value);
    }
    select_context(pair.consumer.index);
    CHECK(cuCtxDisablePeerAccess(pair.producer.context));
}

SCENARIO(enable_peer_access)
{
    CHECK(cuCtxEnablePeerAccess(create_peer_pair().producer.context, 0));
}

SCENARIO(fail_to_enable_peer_access)
{
    EXPECT(cuCtxEnablePeerAccess(create_pair().producer.context, ~0U) != CUDA_SUCCESS);
}

SCENARIO(kernel_without_peer_access)
{
    struct pair pair = create_pair();

    launch_fill(nullptr, pair.producer.buffer, 1, 0);
    EXPECT_EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

/* The pools of two contexts on one device. */

enum { POOLED_BYTES = 16 * MIB, DRIVER_BYTES = 8 * MIB };

static size_t get_free_bytes(void)
{
    size_t free_bytes;

    CHECK(cuMemGetInfo(&free_bytes, &(size_t){0}));
    return free_bytes;
}

/* Leaves a block in the pool of a new context on the first device, and the first context current.
 * Returns the free memory from before that block's allocation. */
static size_t fill_sibling_pool(void)
{
    open_contexts();
    kit_attach(gpu_open_context(gpu_count_devices()));
    allocate_and_free(BUFFER_BYTES, 0);
    size_t free_bytes = get_free_bytes();

    for (int value = 1; value <= ROUNDS; value++)
        allocate_and_free(POOLED_BYTES, value);
    select_context(0);
    return free_bytes;
}

SCENARIO(sibling_pool_counts_as_free)
{
    size_t free_bytes = fill_sibling_pool();

    EXPECT(get_free_bytes() + DRIVER_BYTES >= free_bytes);
}

SCENARIO(sibling_pool_is_released)
{
    allocate_and_free(fill_sibling_pool() - DRIVER_BYTES, 0);
}

/* Lifetimes. */

/* Resets or destroys the last context with a wait deferred in it and in the first, then opens it
 * again. The mock driver reuses the handle. */
SCENARIO(replace_context)
{
    open_contexts();
    struct endpoint survivor = create_endpoint(0);
    int last_index = context_count - 1;

    EACH_ROUND (value) {
        select_context(last_index);
        allocate_and_free(BUFFER_BYTES, 1);
        warm_up(nullptr);
        select_context(0);
        produce(survivor.stream, survivor.buffer, value);
        CRITICAL_WAIT(survivor.stream);
        if (last_index < gpu_count_devices())
            CHECK(cuDevicePrimaryCtxReset(last_index));
        else
            CHECK(cuCtxDestroy(kits[last_index].context));
        expect_buffer(&survivor, survivor.second_stream, value);
        kit_attach(gpu_open_context(last_index));
        kits[last_index] = kit;
    }
}

static void open_many_contexts(int count)
{
    for (int i = 1; i < count; i++) {
        warm_up(nullptr);
        kit_attach(gpu_open_context(i));
    }

    struct model model = model_create(nullptr);
    model_run(&model, STEP_COUNT);
    model_verify(&model);
}

SCENARIO(contexts_at_limit)
{
    open_many_contexts(MAX_TRACKED_CONTEXTS);
}

SCENARIO(contexts_over_limit)
{
    open_many_contexts(MAX_TRACKED_CONTEXTS + 1);
}

SCENARIO(short_lived_contexts)
{
    for (int i = 0; i < 2 * MAX_TRACKED_CONTEXTS; i++) {
        kit_attach(gpu_open_context(gpu_count_devices()));
        warm_up(nullptr);
        CHECK(cuCtxDestroy(kit.context));
    }
    kit_start();
}

/* The global mode forbids allocations and waits in every context, also Slipstream's own. */
static void capture_beside_launches(CUstreamCaptureMode mode)
{
    enum { CAPTURED_STEP_COUNT = 300 };
    struct pair pair = create_pair();
    struct model captured = model_create(pair.consumer.stream);
    CUgraph graph;
    CUgraphExec executable;

    model_run(&captured, WARM_UP_WAITS);
    select_context(pair.producer.index);
    struct model running = model_create(pair.producer.stream);
    model_run(&running, WARM_UP_WAITS);

    select_context(pair.consumer.index);
    CHECK(cuStreamBeginCapture(captured.stream, mode));
    for (unsigned step = 0; step < CAPTURED_STEP_COUNT; step++) {
        select_context(pair.producer.index);
        model_launch(&running, MODEL_BLOCKS, step);
        if (mode == CU_STREAM_CAPTURE_MODE_RELAXED)
            CHECK(cuStreamSynchronize(running.stream));
        select_context(pair.consumer.index);
        model_launch(&captured, MODEL_BLOCKS, step);
    }
    CHECK(cuStreamEndCapture(captured.stream, &graph));
    CHECK(cuGraphInstantiate(&executable, graph, 0));
    CHECK(cuGraphLaunch(executable, captured.stream));
    model_verify(&captured);
    select_context(pair.producer.index);
    model_verify(&running);
}

SCENARIO(global_capture)
{
    capture_beside_launches(CU_STREAM_CAPTURE_MODE_GLOBAL);
}

SCENARIO(relaxed_capture)
{
    capture_beside_launches(CU_STREAM_CAPTURE_MODE_RELAXED);
}

/* Faults. */

static void exit_on_error(const char *call_name, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return;
    printf("%s reported the fault\n", call_name);
    exit(EXIT_FAULT_SEEN);
}

/* Faults behind a wait in one context, and makes the next context current. */
static void fault_in_context(int index)
{
    select_context(index + 1);
    warm_up(nullptr);
    select_context(index);
    CUfunction fault_if = basic_kernel("fault_if");

    for (int i = 0; i <= WARM_UP_WAITS; i++) {
        int should_fault = i == WARM_UP_WAITS;

        /* The first launch is slow too, since a wait is real behind an argument that has grown. */
        LAUNCH(fault_if, nullptr, &should_fault, &(unsigned){should_fault || i == 0 ? SLOW_US : 0});
        exit_on_error("the wait", cuStreamSynchronize(nullptr));
    }
    select_context(index + 1);
}

SCENARIO(fault_in_first_then_print)
{
    open_contexts();
    fault_in_context(0);
    puts("success");
    fflush(stdout);
}

SCENARIO(fault_in_last_then_return)
{
    open_contexts();
    fault_in_context(context_count - 1);
}

SCENARIO(fault_in_last_then_download)
{
    open_contexts();
    fault_in_context(context_count - 1);
    select_context(context_count - 1);
    exit_on_error("the download", cuMemcpyDtoH(&(int){0}, ADDRESS(kit.scratch), sizeof(int)));
}
