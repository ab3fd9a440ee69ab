/* Small downloads in a row. */
#include <stdlib.h>
#include <string.h>

#include "harness/kit.h"

enum { STEP_COUNT = 100, SCALAR_COUNT = 12, ELEMENT_COUNT = 5001 };

static int *scalars[SCALAR_COUNT];

static int read_int(const int *address)
{
    int value;

    CHECK(cuMemcpyDtoH(&value, ADDRESS(address), sizeof value));
    return value;
}

static void write_scalars(int count, int value)
{
    for (int i = 0; i < count; i++) {
        if (!scalars[i])
            scalars[i] = device_buffer();
        launch_fill(nullptr, scalars[i], value + i, 0);
    }
}

static void read_scalars(int count, int value)
{
    for (int i = 0; i < count; i++)
        EXPECT_EQUAL(read_int(scalars[i] + i), value + i);
}

static void repeat_run(int count)
{
    for (int step = 0; step < STEP_COUNT; step++) {
        write_scalars(count, step);
        read_scalars(count, step);
    }
}

/* Afterwards, the second scalar has been fetched with the value 8, and not yet been read. */
static void begin_run(void)
{
    repeat_run(2);
    write_scalars(2, 7);
    read_scalars(1, 7);
}

static int *create_array(int first_value)
{
    static int host[ELEMENT_COUNT];
    int *array = device_memory(sizeof host);

    for (int i = 0; i < ELEMENT_COUNT; i++)
        host[i] = first_value + i;
    CHECK(cuMemcpyHtoD(ADDRESS(array), host, sizeof host));
    return array;
}

SCENARIO(five_scalars)
{
    repeat_run(5);
}

SCENARIO(twelve_scalars)
{
    repeat_run(SCALAR_COUNT);
}

SCENARIO(async_downloads)
{
    for (int step = 0, value; step < STEP_COUNT; step++) {
        write_scalars(3, step);
        for (int i = 0; i < 3; i++) {
            download(nullptr, &value, scalars[i], sizeof value);
            EXPECT_EQUAL(value, step + i);
        }
    }
}

SCENARIO(each_element)
{
    const int *forward = create_array(100), *backward = create_array(200);

    for (int i = 0; i < ELEMENT_COUNT; i++)
        EXPECT_EQUAL(read_int(forward + i), 100 + i);
    for (int i = ELEMENT_COUNT - 1; i >= 0; i--)
        EXPECT_EQUAL(read_int(backward + i), 200 + i);
}

SCENARIO(same_element)
{
    const int *array = create_array(0);

    EXPECT_EQUAL(read_int(array), 0);
    for (int i = 0; i < STEP_COUNT; i++)
        EXPECT_EQUAL(read_int(array + 1), 1);
}

SCENARIO(work_between)
{
    begin_run();
    launch_fill(nullptr, scalars[1], 20, 0);
    EXPECT_EQUAL(read_int(scalars[1] + 1), 20);

    begin_run();
    CHECK(cuMemcpyHtoD(ADDRESS(scalars[1] + 1), &(int){21}, sizeof(int)));
    EXPECT_EQUAL(read_int(scalars[1] + 1), 21);

    CUstream stream = non_blocking_stream();

    begin_run();
    CHECK(cuMemsetD32Async(ADDRESS(scalars[1]), 22, BLOCK_THREADS, stream));
    CHECK(cuStreamSynchronize(stream));
    EXPECT_EQUAL(read_int(scalars[1] + 1), 22);
}

SCENARIO(recycled_between)
{
    for (int round = 0; round < ROUNDS; round++) {
        begin_run();
        CHECK(cuMemFree(ADDRESS(scalars[1])));
        scalars[1] = device_buffer();
        EXPECT(read_int(scalars[1] + 1) != 8);
    }
}

SCENARIO(other_context_between)
{
    CUcontext other;

    begin_run();
    CHECK(cuCtxCreate(&other, nullptr, 0, 0));

    int *source = device_buffer();

    CHECK(cuMemsetD32(ADDRESS(source), 23, BLOCK_THREADS));
    CHECK(cuMemcpyPeer(ADDRESS(scalars[1]), kit.context, ADDRESS(source), other, BUFFER_BYTES));
    CHECK(cuCtxSynchronize());
    CHECK(cuCtxSetCurrent(kit.context));
    EXPECT_EQUAL(read_int(scalars[1] + 1), 23);
}

SCENARIO(freed_before)
{
    repeat_run(2);
    write_scalars(2, 7);
    CHECK(cuMemFree(ADDRESS(scalars[1])));
    read_scalars(1, 7);
    CHECK(cuCtxSynchronize());
}

enum { BLOCK_COUNT = 4, BLOCK_BYTES = 700, SEED_COUNT = 150, ACCESS_COUNT = 14, REPEAT_COUNT = 5 };

struct mirrored_block {
    CUdeviceptr device;
    unsigned char expected[BLOCK_BYTES];
};

/* One access in eight is a write. */
static void access_at_random(struct mirrored_block *blocks, unsigned short state[3])
{
    static unsigned char next_byte;
    struct mirrored_block *block = &blocks[nrand48(state) % BLOCK_COUNT];
    size_t size = 1 + nrand48(state) % (nrand48(state) % 4 ? 16 : 300);
    size_t offset = nrand48(state) % (BLOCK_BYTES - size + 1);
    unsigned char actual[BLOCK_BYTES];

    if (nrand48(state) % 8 == 0) {
        for (size_t i = 0; i < size; i++)
            block->expected[offset + i] = next_byte += 7;
        CHECK(cuMemcpyHtoD(block->device + offset, block->expected + offset, size));
        return;
    }
    for (long count = 1 + nrand48(state) % 3; count-- && offset + size <= BLOCK_BYTES;
         offset += size) {
        CHECK(cuMemcpyDtoH(actual, block->device + offset, size));
        EXPECT(memcmp(actual, block->expected + offset, size) == 0);
    }
}

SCENARIO(random_accesses)
{
    static struct mirrored_block blocks[BLOCK_COUNT];

    for (struct mirrored_block *block = blocks; block < blocks + BLOCK_COUNT; block++) {
        block->device = ADDRESS(device_memory(BLOCK_BYTES));
        CHECK(cuMemsetD8(block->device, 0, BLOCK_BYTES));
    }
    for (unsigned repeat = 0; repeat < SEED_COUNT * REPEAT_COUNT; repeat++) {
        unsigned short state[3] = {1, repeat / REPEAT_COUNT, repeat / REPEAT_COUNT * 40503};

        launch_fill(nullptr, kit.scratch, 0, 0);
        for (int i = 0; i < ACCESS_COUNT; i++)
            access_at_random(blocks, state);
    }
}
