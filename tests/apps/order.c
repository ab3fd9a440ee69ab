/* Work that must follow a wait: on other streams, threads and contexts, and behind barriers. */
#include <pthread.h>

#include "harness/model.h"
#include "harness/witness.h"

struct handover {
    CUstream stream;
    int *buffer, *copy;
    int value;
};

static struct handover handover_to(CUstream stream)
{
    return (struct handover){stream, device_buffer(), device_buffer(), 0};
}

static void consume(void *data)
{
    const struct handover *handover = data;
    launch_relay(handover->stream, handover->copy, handover->buffer, 0);
    EXPECT_DEVICE(handover->stream, handover->copy, handover->value);
}

/* Produces on a stream of its own, and relies on the barrier alone to consume on another. */
static void hand_over_with(CUstream producer, void (*barrier)(CUstream, int *buffer, int value))
{
    struct handover handover = handover_to(non_blocking_stream());

    EACH_ROUND (value) {
        handover.value = value;
        barrier(producer, handover.buffer, value);
        consume(&handover);
    }
}

static void wait_for_stream(CUstream stream, int *buffer, int value)
{
    produce(stream, buffer, value);
    CRITICAL_WAIT(stream);
}

static void wait_for_default_stream(CUstream stream, int *buffer, int value)
{
    produce(stream, buffer, value);
    CRITICAL_WAIT(NULL);
}

static void wait_for_context(CUstream stream, int *buffer, int value)
{
    produce(stream, buffer, value);
    CRITICAL(cuCtxSynchronize());
}

static void wait_and_destroy(CUstream unused, int *buffer, int value)
{
    CUstream stream = non_blocking_stream();

    (void)unused;
    wait_for_stream(stream, buffer, value);
    CHECK(cuStreamDestroy(stream));
}

static void free_device_memory(CUstream stream, int *buffer, int value)
{
    int *unrelated = device_buffer();
    produce(stream, buffer, value);
    CRITICAL(cuMemFree(ADDRESS(unrelated)));
}

static void free_pinned_memory(CUstream stream, int *buffer, int value)
{
    int *unrelated = pinned_buffer();
    produce(stream, buffer, value);
    CRITICAL(cuMemFreeHost(unrelated));
}

static void upload(CUstream stream, int *buffer, int value)
{
    produce(stream, buffer, value);
    CRITICAL(cuMemcpyHtoD(ADDRESS(kit.scratch), &value, sizeof value));
}

static void read_back(CUstream stream, int *buffer, int value)
{
    produce(stream, buffer, value);
    CRITICAL(cuMemcpyDtoH(&value, ADDRESS(kit.scratch), sizeof value));
}

SCENARIO(second_stream)
{
    hand_over_with(non_blocking_stream(), wait_for_stream);
}

SCENARIO(default_stream_wait)
{
    hand_over_with(blocking_stream(), wait_for_default_stream);
}

SCENARIO(context_wait)
{
    hand_over_with(non_blocking_stream(), wait_for_context);
}

SCENARIO(destroyed_stream)
{
    hand_over_with(NULL, wait_and_destroy);
}

SCENARIO(free_as_barrier)
{
    hand_over_with(non_blocking_stream(), free_device_memory);
}

SCENARIO(pinned_free_as_barrier)
{
    hand_over_with(non_blocking_stream(), free_pinned_memory);
}

SCENARIO(upload_as_barrier)
{
    hand_over_with(blocking_stream(), upload);
}

SCENARIO(download_as_barrier)
{
    hand_over_with(blocking_stream(), read_back);
}

/* The program's own arena: after a wait, a block passes to a stream that overwrites it. */
SCENARIO(block_changes_streams)
{
    CUstream first = non_blocking_stream();
    int *block = device_buffer();

    EACH_ROUND (value) {
        wait_for_stream(first, block, value);
        CUstream second = non_blocking_stream();
        CHECK(cuMemsetD32Async(ADDRESS(block), -value, BLOCK_THREADS, second));
        EXPECT_DEVICE(second, block, -value);
        CHECK(cuCtxSynchronize());
        EXPECT_DEVICE(first, block, -value);
        CHECK(cuStreamDestroy(second));
    }
}

static void hand_over_to_thread(CUstream producer, CUstream consumer)
{
    struct handover handover = handover_to(consumer);

    EACH_ROUND (value) {
        let_threads_go_quiet();
        handover.value = value;
        wait_for_stream(producer, handover.buffer, value);
        on_other_thread(consume, &handover);
    }
}

SCENARIO(second_thread)
{
    hand_over_to_thread(non_blocking_stream(), non_blocking_stream());
}

SCENARIO(per_thread_streams)
{
    hand_over_to_thread(CU_STREAM_PER_THREAD, CU_STREAM_PER_THREAD);
}

static void allocate_and_fill(void *data)
{
    struct handover *handover = data;

    handover->buffer = device_buffer();
    launch_fill(handover->stream, handover->buffer, handover->value, 0);
    EXPECT_DEVICE(handover->stream, handover->buffer, handover->value);
}

/* A block is freed with its kernel still running, and another thread allocates at once. */
SCENARIO(block_changes_threads)
{
    struct handover handover = {.stream = CU_STREAM_PER_THREAD, .buffer = device_buffer()};

    EACH_ROUND (value) {
        let_threads_go_quiet();
        produce(CU_STREAM_PER_THREAD, handover.buffer, value);
        CHECK(cuMemFree(ADDRESS(handover.buffer)));
        note_return();
        handover.value = -value;
        on_other_thread(allocate_and_fill, &handover);
        CHECK(cuCtxSynchronize());
        EXPECT_DEVICE(NULL, handover.buffer, -value);
    }
}

static void free_as_barrier(void *block)
{
    CRITICAL(cuMemFree(ADDRESS(block)));
}

SCENARIO(free_on_other_thread)
{
    struct handover handover = handover_to(non_blocking_stream());
    CUstream producer = non_blocking_stream();

    EACH_ROUND (value) {
        int *unrelated = device_buffer();
        let_threads_go_quiet();
        handover.value = value;
        produce(producer, handover.buffer, value);
        on_other_thread(free_as_barrier, unrelated);
        consume(&handover);
    }
}

static void *run_own_model(void *use_per_thread_stream)
{
    CHECK(cuCtxSetCurrent(kit.context));
    for (int round = 0; round < ROUNDS; round++) {
        struct model model =
            model_create(use_per_thread_stream ? CU_STREAM_PER_THREAD : non_blocking_stream());
        model_run(&model, WARM_UP_WAITS);
        model_verify(&model);
        CHECK(cuMemFree(ADDRESS(model.cells)));
    }
    return NULL;
}

SCENARIO(many_threads)
{
    pthread_t threads[8];

    warm_up(NULL);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, run_own_model, (void *)(i % 2)));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_join(threads[i], NULL));
}

/* The first work in `other` reads the result of a kernel whose wait was deferred. */
static void download_in_context(CUcontext other)
{
    CHECK(cuCtxSetCurrent(kit.context));
    CUstream producer = non_blocking_stream();
    int *buffer = device_buffer();

    EACH_ROUND (value) {
        wait_for_stream(producer, buffer, value);
        if (expect_early && produced())
            continue;
        CHECK(cuCtxPushCurrent(other));
        EXPECT_DEVICE(NULL, buffer, value);
        CHECK(cuCtxPopCurrent(&other));
    }
}

SCENARIO(second_context)
{
    CUcontext other;
    CHECK(cuCtxCreate(&other, NULL, 0, 0));
    download_in_context(other);
}

SCENARIO(second_device)
{
    CUcontext other;
    int devices;

    CHECK(cuDeviceGetCount(&devices));
    if (devices < 2)
        skip("there is only one device");
    CHECK(cuDevicePrimaryCtxRetain(&other, 1));
    CHECK(cuCtxSetCurrent(other));
    download_in_context(other);
}

/* Such a kernel may start before the one ahead of it has ended, unless that was waited for. */
SCENARIO(overlapping_launch)
{
    CUlaunchAttribute overlap = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                 .value.programmaticStreamSerializationAllowed = 1};
    CUlaunchConfig config = {1, 1, 1, BLOCK_THREADS, 1, 1, 0, non_blocking_stream(), &overlap, 1};
    int *buffer = device_buffer(), *copy = device_buffer();

    if (gpu_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) < 9)
        skip("this device cannot overlap launches");
    EACH_ROUND (value) {
        wait_for_stream(config.hStream, buffer, value);
        CHECK(
            cuLaunchKernelEx(&config, kit.relay, (void *[]){&copy, &buffer, &(unsigned){0}}, NULL));
        EXPECT(produced());
        EXPECT_DEVICE(config.hStream, copy, value);
    }
}

static void upload_what_is_written(CUstream writer, CUstream uploader)
{
    int *pinned = pinned_buffer(), *buffer = device_buffer();

    for (int value = 1; value <= ROUNDS; value++) {
        launch_fill(writer, pinned, value, SLOW_US);
        CHECK(cuMemcpyHtoDAsync(ADDRESS(buffer), pinned, BUFFER_BYTES, uploader));
        EXPECT_DEVICE(uploader, buffer, value);
    }
}

/* Only the legacy stream's rules put the kernel first. Without Slipstream, driver 580 fails this.
 */
SCENARIO(upload_behind_coupled_stream)
{
    upload_what_is_written(blocking_stream(), NULL);
    upload_what_is_written(NULL, blocking_stream());
}

SCENARIO(uploads_behind_old_memset)
{
    int *pinned = pinned_buffer(), *buffer = device_buffer();
    CUstream stream = blocking_stream();

    set_buffer(pinned, 1);
    CHECK(cuMemsetD8(ADDRESS(buffer), 0, BUFFER_BYTES));
    for (int i = 0; i < 100; i++)
        CHECK(cuMemcpyHtoDAsync(ADDRESS(buffer), pinned, BUFFER_BYTES, stream));
    EXPECT_DEVICE(stream, buffer, 1);
}
