/* Work on several streams that runs side by side: default-stream copies that move, and waits that
 * order only dependent work. The suite runs these with WITH_PTX=1. */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "harness/resident.h"
#include "harness/witness.h"

enum { LANE_COUNT = 4, FRAME_COUNT = 400, SETTLING_ROUNDS = 12, LONG_US = 50000 };

struct lane {
    CUstream stream;
    int *input, *output;
};

static struct lane create_lane(void)
{
    return (struct lane){blocking_stream(), device_buffer(), device_buffer()};
}

static CUfunction load_kernel(const char *name)
{
    return gpu_function(gpu_load(&accesses_image), name);
}

static void upload(int *device, int value)
{
    int host[BLOCK_THREADS];

    set_buffer(host, value);
    CHECK(cuMemcpyHtoD(ADDRESS(device), host, sizeof host));
}

static void expect_download(const int *device, int value)
{
    int host[BLOCK_THREADS];

    CHECK(cuMemcpyDtoH(host, ADDRESS(device), sizeof host));
    EXPECT_HOST(host, value);
}

/* Two lanes whose kernels have been analyzed and timed, and which have no work. */
static struct {
    struct lane first, second;
} pair;

static void launch_on_both(int value, unsigned delay_us)
{
    launch_witnessed(pair.first.stream, pair.first.output, value, delay_us);
    launch_fill(pair.second.stream, pair.second.output, value, 0);
}

static void prepare_pair(void)
{
    if (!pair.first.stream)
        pair = (typeof(pair)){create_lane(), create_lane()};
    for (int round = 0; round < SETTLING_ROUNDS; round++) {
        launch_on_both(-1, round < SETTLING_ROUNDS / 2 ? SLOW_US : 0);
        expect_download(pair.second.output, -1);
        launch_relay(pair.second.stream, pair.second.input, pair.second.output, 0);
        expect_download(pair.first.output, -1);
    }
    CHECK(cuCtxSynchronize());
    CHECK(cuStreamQuery(nullptr));
}

/* Leaves the first lane's slow kernel behind a blocking copy, which has waited for it. */
static void await_first_lane(int value)
{
    prepare_pair();
    launch_on_both(value, SLOW_US);
    if (!without_wait)
        expect_download(pair.second.output, value);
    note_return();
}

SCENARIO(download_overtakes)
{
    EACH_ROUND (value) {
        await_first_lane(value);
        EXPECT_DEVICE(non_blocking_stream(), pair.first.output, value);
    }
}

static void *sleep_forever(void *)
{
    pause();
    return nullptr;
}

SCENARIO(idle_thread)
{
    CHECK(pthread_create(&(pthread_t){}, nullptr, sleep_forever, nullptr));
}

SCENARIO(consumer_on_other_stream)
{
    EACH_ROUND (value) {
        await_first_lane(value);
        launch_relay(pair.second.stream, pair.second.input, pair.first.output, 0);
        EXPECT_DEVICE(pair.second.stream, pair.second.input, value);
    }
}

SCENARIO(writer_on_other_stream)
{
    EACH_ROUND (value) {
        await_first_lane(value);
        launch_fill(pair.second.stream, pair.first.output, -value, 0);
        EXPECT_DEVICE(pair.second.stream, pair.first.output, -value);
        CHECK(cuCtxSynchronize());
        EXPECT_DEVICE(pair.second.stream, pair.first.output, -value);
    }
}

SCENARIO(consumer_without_footprint)
{
    CUfunction fetch_texture = load_kernel("fetch_texture");
    CUtexObject texture;

    prepare_pair();
    CHECK(cuTexObjectCreate(
        &texture,
        &(CUDA_RESOURCE_DESC){
            .resType = CU_RESOURCE_TYPE_LINEAR,
            .res.linear = {ADDRESS(pair.first.output), CU_AD_FORMAT_SIGNED_INT32, 1, BUFFER_BYTES}},
        &(CUDA_TEXTURE_DESC){.flags = CU_TRSF_READ_AS_INTEGER}, nullptr));
    EACH_ROUND (value) {
        await_first_lane(value);
        LAUNCH(fetch_texture, pair.second.stream, &pair.second.input, &texture, &(unsigned){0});
        EXPECT_DEVICE(pair.second.stream, pair.second.input, value);
    }
}

SCENARIO(clock_after_copy)
{
    EACH_ROUND (value) {
        await_first_lane(value);
        EXPECT(time(nullptr) > 0 && produced());
    }
}

SCENARIO(event_after_copy)
{
    CUevent event = untimed_event();

    EACH_ROUND (value) {
        await_first_lane(value);
        CHECK(cuEventRecord(event, pair.second.stream));
        CHECK(cuEventSynchronize(event));
        EXPECT(produced());
    }
}

SCENARIO(stream_destroyed)
{
    EACH_ROUND (value) {
        await_first_lane(value);
        CHECK(cuStreamDestroy(pair.first.stream));
        pair.first.stream = blocking_stream();
        EXPECT_DEVICE(pair.second.stream, pair.first.output, value);
    }
}

/* A drain must not wait for what the awaited stream has taken since. */
SCENARIO(resident_kernel_after_copy)
{
    prepare_pair();

    struct resident resident = resident_create(pair.first.stream);

    EACH_ROUND (value) {
        launch_fill(resident.releaser, resident.flag, 0, 0);
        await_first_lane(value);
        LAUNCH(resident.kernel, resident.stream, &resident.flag, &resident.outcome);
        EXPECT(time(nullptr) > 0 && produced());
        resident_end(&resident);
    }
}

/* Nor for a kernel that has a footprint, and only takes long. */
SCENARIO(long_kernel_after_copy)
{
    EACH_ROUND (value) {
        await_first_lane(value);
        launch_witnessed(pair.first.stream, pair.first.input, -value, LONG_US);
        EXPECT(time(nullptr) > 0);
        EXPECT_EQUAL(peek(witness()), value);
        CHECK(cuCtxSynchronize());
    }
}

static void *release_later(void *resident)
{
    CHECK(cuCtxSetCurrent(kit.context));
    pause_for(QUIET_US);
    resident_release(resident);
    return nullptr;
}

/* The other thread's release must not be ordered behind the kernel that waits for it. */
SCENARIO(awaited_kernel_spins)
{
    prepare_pair();

    struct resident resident = resident_create(pair.first.stream);
    pthread_t thread;

    for (int round = 0; round < SETTLING_ROUNDS; round++) {
        LAUNCH(resident.kernel, resident.stream, &resident.flag, &resident.outcome);
        CHECK(cuStreamSynchronize(resident.stream));
    }
    prepare_pair();
    resident_start(&resident);
    launch_fill(pair.second.stream, pair.second.output, 1, 0);
    CHECK(pthread_create(&thread, nullptr, release_later, &resident));
    CHECK(cuStreamSynchronize(resident.stream));
    CHECK(pthread_join(thread, nullptr));
    EXPECT_DEVICE(resident.releaser, resident.outcome, OUTCOME_RELEASED);
}

/* Two reads in order race with two writes in order. Whoever sees the second write sees the first.
 */
SCENARIO(racing_reader)
{
    CUstream reader = non_blocking_stream();
    int *seen_flag = device_buffer(), *seen_data = device_buffer(), flag, data;

    EACH_ROUND (value) {
        prepare_pair();
        launch_relay(reader, seen_flag, pair.second.input, 0);
        launch_relay(reader, seen_data, pair.first.output, 0);
        launch_on_both(value, SLOW_US);
        expect_download(pair.second.output, value);
        launch_fill(pair.second.stream, pair.second.input, value, 0);
        download(pair.second.stream, &flag, pair.second.input, sizeof flag);
        download(reader, &flag, seen_flag, sizeof flag);
        download(reader, &data, seen_data, sizeof data);
        EXPECT(flag != value || data == value);
    }
}

/* The observer takes the second lane's write as a sign that the first lane has finished. */
SCENARIO(observer_on_other_stream)
{
    CUfunction relay_at_flag = load_kernel("relay_at_flag");
    CUstream observer = non_blocking_stream();
    int *observed = device_buffer();

    prepare_pair();
    LAUNCH(relay_at_flag, observer, &observed, &pair.first.output, &pair.second.input, &(int){-1});
    EACH_ROUND (value) {
        prepare_pair();
        LAUNCH(relay_at_flag, observer, &observed, &pair.first.output, &pair.second.input, &value);
        launch_on_both(value, SLOW_US);
        expect_download(pair.second.output, value);
        launch_fill(pair.second.stream, pair.second.input, value, 0);
        EXPECT_DEVICE(pair.second.stream, pair.second.input, value);
        EXPECT_DEVICE(observer, observed, value);
    }
}

/* The second lane's kernel has only the memset between itself and its producer. */
SCENARIO(memset_orders_streams)
{
    EACH_ROUND (value) {
        prepare_pair();
        launch_on_both(value, SLOW_US);
        if (!without_wait)
            CHECK(cuMemsetD32(ADDRESS(pair.second.output), -value, BLOCK_THREADS));
        launch_relay(pair.second.stream, pair.second.input, pair.first.output, 0);
        EXPECT_DEVICE(pair.second.stream, pair.second.input, value);
    }
}

SCENARIO(memset_precedes_consumer)
{
    EACH_ROUND (value) {
        prepare_pair();
        launch_on_both(value, 0);
        CHECK(cuMemsetD32(ADDRESS(pair.second.output), -value, BLOCK_THREADS));
        EXPECT_DEVICE(pair.first.stream, pair.second.output, -value);
    }
}

/* Once later work on any blocking stream has finished, the source may be overwritten. */
static void reuse_upload_source(void (*wait)(int value))
{
    int *source = pinned_buffer();

    EACH_ROUND (value) {
        prepare_pair();
        set_buffer(source, value);
        launch_on_both(value, SLOW_US);
        CHECK(cuMemcpyHtoDAsync(ADDRESS(pair.first.output), source, BUFFER_BYTES, nullptr));
        launch_fill(pair.second.stream, pair.second.output, value, 0);
        wait(value);
        set_buffer(source, 0);
        EXPECT_DEVICE(pair.first.stream, pair.first.output, value);
    }
}

static void wait_for_second_lane(int)
{
    CHECK(cuStreamSynchronize(pair.second.stream));
}

static void download_from_second_lane(int value)
{
    expect_download(pair.second.output, value);
}

static void upload_pinned_buffer(int)
{
    CHECK(cuMemcpyHtoD(ADDRESS(pair.second.input), witness(), sizeof(int)));
}

SCENARIO(upload_source_reused_after_upload)
{
    reuse_upload_source(upload_pinned_buffer);
}

SCENARIO(upload_source_reused_after_wait)
{
    reuse_upload_source(wait_for_second_lane);
}

SCENARIO(upload_source_reused_after_download)
{
    reuse_upload_source(download_from_second_lane);
}

SCENARIO(async_download_precedes_later_work)
{
    int *host = pinned_buffer();

    EACH_ROUND (value) {
        prepare_pair();
        launch_on_both(value, SLOW_US);
        CHECK(cuMemcpyDtoHAsync(host, ADDRESS(pair.first.output), BUFFER_BYTES, nullptr));
        CHECK(
            cuMemcpyHtoDAsync(ADDRESS(pair.second.input), host, BUFFER_BYTES, pair.second.stream));
        EXPECT_DEVICE(pair.second.stream, pair.second.input, value);
        EXPECT_HOST(host, value);
    }
}

static void increment_buffer(void *host)
{
    pause_for(SLOW_US);
    set_buffer(host, *(int *)host + 1);
}

SCENARIO(source_written_by_host_function)
{
    static int host[BLOCK_THREADS];

    for (int value = 1; value <= ROUNDS; value++) {
        prepare_pair();
        CHECK(cuLaunchHostFunc(pair.first.stream, increment_buffer, host));
        CHECK(cuMemcpyHtoD(ADDRESS(pair.first.input), host, sizeof host));
        EXPECT_DEVICE(pair.first.stream, pair.first.input, value);
    }
}

SCENARIO(invalid_copy)
{
    prepare_pair();
    launch_on_both(1, 0);
    EXPECT_EQUAL(cuMemsetD32(ADDRESS(pair.first.output) + 1, 0, 1), CUDA_ERROR_INVALID_VALUE);
    expect_download(pair.first.output, 1);
}

SCENARIO(stream_wait_overlaps)
{
    EACH_ROUND (value) {
        prepare_pair();
        launch_on_both(value, SLOW_US);
        if (!without_wait)
            CHECK(cuStreamSynchronize(pair.first.stream));
        EXPECT_DEVICE(pair.second.stream, pair.second.output, value);
        note_return();
        EXPECT_DEVICE(pair.second.stream, pair.first.output, value);
    }
}

SCENARIO(uploads_before_launches)
{
    CUfunction mix_from = load_kernel("mix_from");
    struct lane lanes[LANE_COUNT];
    unsigned expected[LANE_COUNT] = {};

    for (int i = 0; i < LANE_COUNT; i++) {
        lanes[i] = create_lane();
        upload(lanes[i].output, 0);
    }
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        struct lane *lane = &lanes[frame % LANE_COUNT];

        upload(lane->input, frame);
        LAUNCH(mix_from, lane->stream, &lane->output, &lane->input);
        expected[frame % LANE_COUNT] = MIXED(expected[frame % LANE_COUNT], frame + 1);
    }
    for (int i = 0; i < LANE_COUNT; i++)
        expect_download(lanes[i].output, (int)expected[i]);
}

static void ignore_signal(int)
{
}

/* A program that may be told to stop must not run far ahead of its blocking copies. */
SCENARIO(run_ahead_is_limited)
{
    enum { MAX_RUN_AHEAD = 32 };

    EXPECT(signal(SIGINT, ignore_signal) != SIG_ERR);
    prepare_pair();
    for (int value = 1; value <= FRAME_COUNT; value++) {
        launch_witnessed(pair.first.stream, pair.first.output, value, 0);
        upload(pair.second.input, value);
        EXPECT(value - peek(witness()) < MAX_RUN_AHEAD);
    }
}

static void *read_back_repeatedly(void *)
{
    CHECK(cuCtxSetCurrent(kit.context));

    struct lane lane = create_lane();

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        launch_fill(lane.stream, lane.output, frame, 0);
        expect_download(lane.output, frame);
        if (frame % 16 == 0) {
            launch_fill(lane.stream, lane.output, 0, 0);
            CHECK(cuMemsetD32Async(ADDRESS(lane.input), 0, 1, lane.stream));
            CHECK(cuStreamDestroy(lane.stream));
            CHECK(cuCtxSynchronize());
            lane.stream = blocking_stream();
        }
    }
    return nullptr;
}

SCENARIO(threads_read_back)
{
    pthread_t threads[LANE_COUNT];

    for (int i = 0; i < LANE_COUNT; i++)
        CHECK(pthread_create(&threads[i], nullptr, read_back_repeatedly, nullptr));
    for (int i = 0; i < LANE_COUNT; i++)
        CHECK(pthread_join(threads[i], nullptr));
}

static void *destroy_and_release(void *argument)
{
    const struct resident *resident = argument;

    CHECK(cuCtxSetCurrent(kit.context));
    pause_for(10LL * QUIET_US);
    CHECK(cuStreamDestroy(resident->stream));
    resident_release(resident);
    return nullptr;
}

/* The copy is on that stream, or waits for it, while another thread destroys it. */
SCENARIO(stream_destroyed_during_copy)
{
    struct resident resident = resident_create(blocking_stream());
    pthread_t thread;
    int host[2 * BLOCK_THREADS];

    resident_start(&resident);
    CHECK(pthread_create(&thread, nullptr, destroy_and_release, &resident));
    CHECK(cuMemcpyDtoH(host, ADDRESS(resident.outcome), sizeof host));
    EXPECT_EQUAL(host[0], OUTCOME_RELEASED);
    CHECK(pthread_join(thread, nullptr));
}
