/* Many small copies between host and device, which Slipstream carries in kernels of its own. */
#include <stdlib.h>
#include <string.h>

#include "harness/model.h"
#include "harness/resident.h"
#include "harness/witness.h"

enum { STEPS = 1000, LARGEST = 300, LARGEST_BLOCK = 5 * MIB + 5, UNTOUCHED = 0x5a };

/* Sizes and offsets vary, and are often odd. Blocking and async calls alternate in runs. */
struct piece {
    size_t offset, size;
    bool async;
};

static struct piece piece_at(unsigned step)
{
    return (struct piece){step * 5 % 64, step < STEPS / 2 ? 8 : 1 + step * 7 % LARGEST,
                          step / 100 % 2};
}

static void read_piece(struct model *model, unsigned step)
{
    struct piece piece = piece_at(step);
    unsigned char host[LARGEST + 1];

    memset(host, UNTOUCHED, sizeof host);
    if (piece.async)
        download(NULL, host, (char *)model->cells + piece.offset, piece.size);
    else
        CHECK(cuMemcpyDtoH(host, ADDRESS(model->cells) + piece.offset, piece.size));
    EXPECT(memcmp(host, (char *)model->expected + piece.offset, piece.size) == 0);
    EXPECT_EQUAL(host[piece.size], UNTOUCHED);
}

static void write_piece(struct model *model, unsigned step)
{
    static unsigned char host[LARGEST];
    struct piece piece = piece_at(step);
    CUdeviceptr to = ADDRESS(model->cells) + piece.offset;

    for (size_t i = 0; i < piece.size; i++)
        host[i] = (unsigned char)(step + i);
    memcpy((char *)model->expected + piece.offset, host, piece.size);
    CHECK(piece.async ? cuMemcpyHtoDAsync(to, host, piece.size, NULL)
                      : cuMemcpyHtoD(to, host, piece.size));
    memset(host, UNTOUCHED, sizeof host);
    if (step % 10 == 0)
        model_verify(model);
}

static void set_piece(struct model *model, unsigned step)
{
    unsigned width = 1U << step % 3, value = step * 0x9e3779b9;
    size_t offset = (size_t)step * 5 % 64 / width * width;
    size_t count = 1 + (size_t)step * 37 % ((sizeof model->expected - offset) / width);
    CUdeviceptr to = ADDRESS(model->cells) + offset;

    for (size_t i = 0; i < count; i++)
        memcpy((char *)model->expected + offset + i * width, &value, width);
    CHECK(width == 1   ? cuMemsetD8(to, value, count)
          : width == 2 ? cuMemsetD16(to, value, count)
                       : cuMemsetD32(to, value, count));
    if (step % 3 == step / 3 % 3)
        model_verify(model);
}

static void launch_between(void (*copy)(struct model *, unsigned step))
{
    struct model model = model_create(NULL);

    for (unsigned step = 0; step < STEPS; step++) {
        model_launch(&model, MODEL_BLOCKS, step);
        copy(&model, step);
    }
    model_verify(&model);
}

SCENARIO(downloads)
{
    launch_between(read_piece);
}

SCENARIO(uploads)
{
    launch_between(write_piece);
}

SCENARIO(memsets)
{
    launch_between(set_piece);
}

static void expect_zero_and_dirty(CUdeviceptr block, size_t size)
{
    static unsigned char host[LARGEST_BLOCK], zeros[LARGEST_BLOCK];

    CHECK(cuMemcpyDtoH(host, block, size));
    EXPECT(memcmp(host, zeros, size) == 0);
    CHECK(cuMemsetD8(block, UNTOUCHED, size));
}

SCENARIO(recycled_blocks_are_zero)
{
    static const int sizes[] = {1, 17, LARGEST_BLOCK, 4096, 4097, 33, MIB, 100, 101, 102, 70001};
    CUdeviceptr blocks[COUNT_OF(sizes)];

    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            blocks[i] = ADDRESS(device_memory(sizes[i]));
            if (round)
                expect_zero_and_dirty(blocks[i], sizes[i]);
        }
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            CHECK(cuMemFree(blocks[i]));
    }
}

SCENARIO(freed_in_a_row)
{
    enum { BLOCKS = 20 };
    CUdeviceptr blocks[BLOCKS];

    for (int round = 0; round < 100; round++) {
        for (size_t i = 0; i < BLOCKS; i++)
            blocks[i] = ADDRESS(device_memory(1 + i * 7 % BLOCKS * 1001));
        for (size_t i = 0; round % 10 == 1 && i < BLOCKS; i++)
            expect_zero_and_dirty(blocks[i], 1 + i * 7 % BLOCKS * 1001);
        for (size_t i = 0; i < BLOCKS; i++)
            CHECK(cuMemFree(blocks[i]));
    }
}

SCENARIO(set_then_freed)
{
    for (int step = 0; step < STEPS; step++) {
        CUdeviceptr block = ADDRESS(device_buffer());

        if (step % 10 == 1)
            expect_zero_and_dirty(block, BUFFER_BYTES);
        else
            CHECK(cuMemsetD8(block, UNTOUCHED, BUFFER_BYTES));
        CHECK(cuMemFree(block));
    }
}

SCENARIO(download_leaves_the_stream_idle)
{
    for (int value = 1; value <= ROUNDS; value++) {
        int result;

        launch_fill(NULL, kit.scratch, value, value % 2 ? SLOW_US : 0);
        CHECK(cuMemcpyDtoH(&result, ADDRESS(kit.scratch), sizeof result));
        EXPECT_EQUAL(result, value);
        CHECK(cuStreamQuery(NULL));
    }
}

SCENARIO(upload_is_a_barrier)
{
    CUstream consumer = non_blocking_stream();
    int *buffer = device_buffer();

    EACH_ROUND (value) {
        produce(NULL, buffer, value);
        CRITICAL(cuMemcpyHtoD(ADDRESS(kit.scratch), &value, sizeof value));
        EXPECT_DEVICE(consumer, buffer, value);
    }
}

SCENARIO(bad_ranges_fail)
{
    CUdeviceptr near_end = ADDRESS(device_memory((size_t)2 * MIB)) + (size_t)2 * MIB - 1;
    long value = 0;

    EXPECT_EQUAL(cuMemcpyDtoH(&value, near_end, sizeof value), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(cuMemcpyHtoD(near_end, &value, sizeof value), CUDA_ERROR_INVALID_VALUE);
}

SCENARIO(reset)
{
    CHECK(cuDevicePrimaryCtxReset(0));
    kit_start();
}

/* The upload's source is still being written, by a download that the default stream follows. */
SCENARIO(upload_follows_a_download)
{
    int *pinned = pinned_buffer(), *copy = device_buffer();
    CUstream other = blocking_stream();

    for (int value = 1; value <= ROUNDS; value++) {
        CUstream stream = value % 2 ? other : NULL;

        launch_fill(stream, kit.scratch, value, SLOW_US);
        CHECK(cuMemcpyDtoHAsync(pinned, ADDRESS(kit.scratch), BUFFER_BYTES, stream));
        CHECK(cuMemcpyHtoD(ADDRESS(copy), pinned, BUFFER_BYTES));
        EXPECT_DEVICE(NULL, copy, value);
        CHECK(cuCtxSynchronize());
    }
}

enum { MIRROR_BYTES = 2 * MIB, MAX_UPLOAD = 64 * 1024, ROW_COUNT = 2000, RUN_LENGTH = 8 };

/* A device array, and the contents that it should have. */
struct mirror {
    CUdeviceptr device;
    unsigned char *expected, *source;
    unsigned upload_count;
};

static struct mirror create_mirror(void)
{
    struct mirror mirror = {ADDRESS(device_memory(MIRROR_BYTES)), calloc(MIRROR_BYTES, 1),
                            malloc(MAX_UPLOAD + 1), 0};

    EXPECT(mirror.expected && mirror.source);
    CHECK(cuMemsetD8(mirror.device, 0, MIRROR_BYTES));
    CHECK(cuCtxSynchronize());
    return mirror;
}

/* Blocks if `stream` is NULL. The next call reuses the source, which is on the heap. */
static void upload_range(struct mirror *mirror, size_t offset, size_t size, CUstream stream)
{
    unsigned seed = ++mirror->upload_count;
    unsigned char *source = mirror->source + (size < 1024 ? seed % 8 * 4097 : 0);

    for (size_t i = 0; i < size; i++)
        source[i] = (unsigned char)(seed + seed / 251 + i + i / 241);
    memcpy(mirror->expected + offset, source, size);
    CHECK(stream ? cuMemcpyHtoDAsync(mirror->device + offset, source, size, stream)
                 : cuMemcpyHtoD(mirror->device + offset, source, size));
}

static void verify_mirror(const struct mirror *mirror, CUstream stream)
{
    static unsigned char actual[MIRROR_BYTES];

    download(stream, actual, (void *)mirror->device, MIRROR_BYTES);
    EXPECT(memcmp(actual, mirror->expected, MIRROR_BYTES) == 0);
}

static void verify_and_free_mirror(const struct mirror *mirror, CUstream stream)
{
    verify_mirror(mirror, stream);
    free(mirror->expected);
    free(mirror->source);
}

/* Rows of 1 to `max_size` bytes. Every other row leaves a gap. */
static void upload_rows(struct mirror *mirror, size_t max_size, CUstream stream)
{
    for (size_t row = 0, offset = 0; row < ROW_COUNT; row++) {
        size_t size = 1 + row * 389 % max_size;

        upload_range(mirror, offset, size, stream);
        offset += size + row % 2;
    }
}

SCENARIO(jagged_rows)
{
    struct mirror mirror = create_mirror();

    upload_rows(&mirror, 1023, NULL);
    verify_and_free_mirror(&mirror, NULL);
}

SCENARIO(tiny_rows)
{
    struct mirror mirror = create_mirror();

    upload_rows(&mirror, 16, NULL);
    verify_and_free_mirror(&mirror, NULL);
}

/* Nothing waits between the rounds, so the ring fills up. */
SCENARIO(async_rows)
{
    struct mirror mirror = create_mirror();
    CUstream stream = non_blocking_stream();

    upload_rows(&mirror, 1000, stream);
    upload_rows(&mirror, 300, stream);
    verify_and_free_mirror(&mirror, stream);
}

SCENARIO(overlapping_uploads)
{
    struct mirror mirror = create_mirror();

    for (unsigned step = 0, random = 1; step < 3 * STEPS; step++) {
        random = random * 1664525 + 1013904223;
        upload_range(&mirror, step / 50 * 16384 + (random >> 19), 1 + (random >> 8) % 1500, NULL);
    }

    /* These overlap by one byte, at either end. */
    for (size_t start = MIB; start < MIB + 20 * 2000; start += 2000) {
        upload_range(&mirror, start + 499, 500, NULL);
        upload_range(&mirror, start % 4000 < 2000 ? start : start + 998, 500, NULL);
    }
    verify_and_free_mirror(&mirror, NULL);
}

/* The kernel reads what the upload before it wrote, and the next upload overwrites that. */
SCENARIO(medium_uploads_between_launches)
{
    static const int sizes[] = {257, 1023, 1024, 1025, 4099, 20000, MAX_UPLOAD - 1, MAX_UPLOAD};
    struct mirror mirror = create_mirror();

    for (size_t step = 0; step < STEPS; step++) {
        size_t offset = MIB + step * BUFFER_BYTES;

        upload_range(&mirror, step % 3, sizes[step % COUNT_OF(sizes)], NULL);
        launch_relay(NULL, (int *)(mirror.device + offset), (int *)mirror.device, 0);
        memcpy(mirror.expected + offset, mirror.expected, BUFFER_BYTES);
    }
    verify_and_free_mirror(&mirror, NULL);
}

/* Sizes on both sides of 512 bytes. */
SCENARIO(medium_downloads_between_launches)
{
    struct mirror mirror = create_mirror();

    upload_range(&mirror, 0, MAX_UPLOAD, NULL);
    for (size_t step = 0; step < STEPS; step++) {
        size_t offset = step % 3, size = step % 10 ? 512 - step * 7 % 256 : 513 + step;
        unsigned char host[513 + STEPS];

        launch_fill(NULL, (int *)mirror.device, (int)step, 0);
        set_buffer((int *)mirror.expected, (int)step);
        memset(host, UNTOUCHED, sizeof host);
        CHECK(cuMemcpyDtoH(host, mirror.device + offset, size));
        EXPECT(memcmp(host, mirror.expected + offset, size) == 0);
        EXPECT_EQUAL(host[size], UNTOUCHED);
    }
    verify_and_free_mirror(&mirror, NULL);
}

/* Only the blocking uploads order the second stream behind the run. */
SCENARIO(run_is_a_barrier)
{
    struct mirror mirror = create_mirror();
    CUstream consumer = non_blocking_stream();
    int *buffer = device_buffer();

    EACH_ROUND (value) {
        produce(NULL, buffer, value);
        for (size_t i = 0; i < RUN_LENGTH; i++)
            upload_range(&mirror, i * 512, 512, CU_STREAM_LEGACY);
        CRITICAL(cuMemcpyHtoD(mirror.device + MIB, mirror.expected + MIB, 512));
        EXPECT_DEVICE(consumer, buffer, value);
    }
    verify_and_free_mirror(&mirror, NULL);
}

SCENARIO(run_reaches_other_streams)
{
    struct mirror mirror = create_mirror();
    CUstream consumer = non_blocking_stream();

    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < RUN_LENGTH + round; i++)
            upload_range(&mirror, i * 512, 512, NULL);
        CHECK(cuStreamSynchronize(NULL));
        verify_mirror(&mirror, consumer);
    }
    verify_and_free_mirror(&mirror, NULL);
}

/* Each run begins while the other stream's is deferred, and still buffered. */
SCENARIO(runs_on_two_streams)
{
    struct mirror mirror = create_mirror();
    CUstream streams[] = {non_blocking_stream(), non_blocking_stream()};

    for (size_t round = 0; round < 100; round++) {
        CUstream stream = streams[round % 2];

        for (size_t i = 0; i < RUN_LENGTH; i++)
            upload_range(&mirror, (round * RUN_LENGTH + i) * 512, 512, stream);
        if (round % 10 == 9)
            verify_mirror(&mirror, stream);
        CHECK(cuStreamSynchronize(stream));
    }
    verify_and_free_mirror(&mirror, NULL);
}

/* The kernel keeps every slot of the ring from being read. */
SCENARIO(full_ring_behind_resident_kernel)
{
    struct mirror mirror = create_mirror();
    struct resident resident = resident_create(non_blocking_stream());

    resident_start(&resident);
    for (size_t i = 0; i < 24; i++)
        upload_range(&mirror, i * MAX_UPLOAD, MAX_UPLOAD - 1024, resident.stream);
    resident_end(&resident);
    verify_and_free_mirror(&mirror, resident.stream);
}

SCENARIO(write_combined_uploads)
{
    CUdeviceptr device = ADDRESS(device_memory(MAX_UPLOAD));
    void *source;

    CHECK(cuMemHostAlloc(&source, MAX_UPLOAD, CU_MEMHOSTALLOC_WRITECOMBINED));
    memset(source, 0, MAX_UPLOAD);
    for (int round = 0; round < ROUNDS; round++)
        CHECK(cuMemcpyHtoD(device, source, MAX_UPLOAD));
    EXPECT_DEVICE(NULL, (int *)device, 0);
}

/* The launch must not stay buffered for as long as the run lasts. */
SCENARIO(runs_behind_launches)
{
    struct mirror mirror = create_mirror();

    for (int round = 0; round < 100; round++) {
        launch_fill(NULL, kit.scratch, round, 0);
        for (size_t i = 0; i < 100; i++)
            upload_range(&mirror, i * 300, 300, NULL);
    }
    verify_and_free_mirror(&mirror, NULL);
}
