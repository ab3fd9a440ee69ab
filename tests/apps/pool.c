/* What programs rely on the allocator for. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/model.h"
#include "harness/resident.h"
#include "harness/witness.h"

enum { CYCLES = 50, MANY = 16, STEPS = 2000, IDLE_S = 2 };

static const size_t large = (size_t)8 * MIB; /* the real driver always zeroes a block this big */

static void *pinned_memory(size_t size, unsigned flags)
{
    void *block;
    CHECK(cuMemHostAlloc(&block, size, flags));
    return block;
}

static void expect_zero(const unsigned char *bytes, size_t size)
{
    EXPECT(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static size_t free_memory(void)
{
    size_t available, total;
    CHECK(cuMemGetInfo(&available, &total));
    return available;
}

SCENARIO(device_blocks)
{
    for (int value = 1; value <= CYCLES; value++) {
        int *first = device_buffer(), *second = device_buffer();
        EXPECT(first != second);
        launch_fill(NULL, first, value, 0);
        launch_fill(NULL, second, -value, 0);
        EXPECT_DEVICE(NULL, first, value);
        EXPECT_DEVICE(NULL, second, -value);
        CHECK(cuMemFree(ADDRESS(first)));
        CHECK(cuMemFree(ADDRESS(second)));
    }
}

/* A block is freed with a download into it still running, and the next is written at once. */
SCENARIO(pinned_blocks)
{
    for (int value = 1; value <= CYCLES; value++) {
        int *old = pinned_buffer();
        launch_fill(NULL, kit.scratch, -value, SLOW_US);
        CHECK(cuMemcpyDtoHAsync(old, ADDRESS(kit.scratch), BUFFER_BYTES, NULL));
        CHECK(cuMemFreeHost(old));

        int *new = pinned_buffer();
        set_buffer(new, value);
        EXPECT_DEVICE(NULL, kit.scratch, -value);
        EXPECT_HOST(new, value);
        CHECK(cuMemFreeHost(new));
    }
}

SCENARIO(pinned_flags)
{
    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        unsigned wanted = cycle % 2 ? CU_MEMHOSTALLOC_WRITECOMBINED : 0, flags;
        void *block = pinned_memory(BUFFER_BYTES, wanted);
        CHECK(cuMemHostGetFlags(&flags, block));
        EXPECT_EQUAL(flags & CU_MEMHOSTALLOC_WRITECOMBINED, wanted);
        CHECK(cuMemFreeHost(block));
    }
}

static size_t range_of(CUdeviceptr block)
{
    CUdeviceptr start;
    size_t size;

    CHECK(cuMemGetAddressRange(&start, &size, block));
    EXPECT_EQUAL(start, block);
    return size;
}

SCENARIO(exact_ranges)
{
    static const size_t sizes[] = {4096, 4000, 1, 4097, MIB, MIB - 8};
    size_t when_new[COUNT_OF(sizes)];

    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        when_new[i] = range_of(ADDRESS(device_memory(sizes[i])));
    for (int cycle = 0; cycle < 3; cycle++)
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            CUdeviceptr block = ADDRESS(device_memory(sizes[i]));
            EXPECT_EQUAL(range_of(block), when_new[i]);
            CHECK(cuMemFree(block));
        }
}

static void expect_new_blocks_to_be_zero(size_t size)
{
    CUstream writer = non_blocking_stream(), reader = non_blocking_stream();
    unsigned char *host = malloc(size);

    EXPECT(host);
    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        void *block = device_memory(size);
        download(reader, host, block, size);
        expect_zero(host, size);
        CHECK(cuMemsetD8Async(ADDRESS(block), 0xff, size, writer));
        launch_fill(writer, block, -1, SLOW_US);
        CHECK(cuMemFree(ADDRESS(block)));
    }
    free(host);
}

SCENARIO(large_blocks_are_zero)
{
    expect_new_blocks_to_be_zero(large);
}

/* With no neighbour alive, the real driver takes each small block from a fresh slab. */
SCENARIO(lone_small_blocks_are_zero)
{
    CHECK(cuMemFree(ADDRESS(kit.scratch)));
    expect_new_blocks_to_be_zero(BUFFER_BYTES);
    kit.scratch = device_buffer();
}

SCENARIO(pinned_blocks_are_zero)
{
    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        void *block = pinned_memory(large, 0);
        expect_zero(block, large);
        memset(block, 0xff, large);
        CHECK(cuMemFreeHost(block));
    }
}

SCENARIO(bad_frees_fail)
{
    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        CUdeviceptr device = ADDRESS(device_buffer());
        void *pinned = pinned_buffer();

        EXPECT_EQUAL(cuMemFree(device + sizeof(int)), CUDA_ERROR_INVALID_VALUE);
        CHECK(cuMemFree(device));
        EXPECT_EQUAL(cuMemFree(device), CUDA_ERROR_INVALID_VALUE);
        CHECK(cuMemFreeHost(pinned));
        EXPECT_EQUAL(cuMemFreeHost(pinned), CUDA_ERROR_INVALID_VALUE);
    }
    EXPECT(device_buffer() != device_buffer());
}

/* Frees 16 MiB in blocks of 1 MiB, and asks for it again. */
SCENARIO(two_waves)
{
    void *blocks[MANY];

    for (int wave = 0; wave < 2; wave++) {
        for (int i = 0; i < MANY; i++)
            blocks[i] = device_memory(MIB);
        for (int i = 0; i < MANY; i++)
            CHECK(cuMemFree(ADDRESS(blocks[i])));
    }
}

SCENARIO(one_cycle)
{
    CHECK(cuMemFree(ADDRESS(device_memory(MIB))));
}

SCENARIO(stay_idle)
{
    sleep(IDLE_S);
}

SCENARIO(counts_as_free)
{
    CHECK(cuMemFree(ADDRESS(device_memory(large))));
    CUdeviceptr block = ADDRESS(device_memory(large));
    size_t while_held = free_memory();

    CHECK(cuMemFree(block));
    EXPECT(free_memory() >= while_held + large / 2);
}

/* Each request fits only if the block freed before it has gone back to the driver. */
SCENARIO(gives_way)
{
    size_t most = free_memory() / 4 * 3 / MIB * MIB, pitch;
    CUdeviceptr block;

    CHECK(cuMemFree(ADDRESS(device_memory(most))));
    CHECK(cuMemFree(ADDRESS(device_memory(most))));
    CHECK(cuMemFree(ADDRESS(device_memory(most - MIB))));
    CHECK(cuMemAllocPitch(&block, &pitch, MIB, most / MIB - 2, sizeof(int)));
    EXPECT_EQUAL(cuMemAlloc(&block, most), CUDA_ERROR_OUT_OF_MEMORY);
}

SCENARIO(after_reset)
{
    for (int value = 1; value <= 2; value++) {
        CHECK(cuMemFree(ADDRESS(device_buffer())));
        int *buffer = device_buffer(), *pinned = pinned_buffer();
        CHECK(cuMemsetD32(ADDRESS(buffer), value, BLOCK_THREADS));
        download(NULL, pinned, buffer, BUFFER_BYTES);
        EXPECT_HOST(pinned, value);
        CHECK(cuMemFreeHost(pinned));
        CHECK(cuMemFree(ADDRESS(buffer)));
        CHECK(cuDevicePrimaryCtxReset(0));
        kit_start();
    }
}

SCENARIO(free_memory_is_obtainable)
{
    struct model model = model_create(NULL);

    model_run(&model, STEPS);
    CHECK(cuMemFree(ADDRESS(device_memory(large))));
    EXPECT(device_memory(free_memory()));
}

/* With a kernel running, the cached blocks cannot be freed for the query. */
SCENARIO(free_memory_is_obtainable_beside_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());
    size_t before = free_memory();

    CHECK(cuMemFree(ADDRESS(device_memory(large))));
    resident_start(&resident);

    size_t available = free_memory();

    EXPECT(available + large / 2 > before);
    EXPECT(device_memory(available - large / 2));
    resident_end(&resident);
}

SCENARIO(failed_allocation_beside_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());

    CHECK(cuMemFree(ADDRESS(device_memory(large))));
    resident_start(&resident);
    EXPECT_EQUAL(cuMemAlloc(&(CUdeviceptr){0}, (size_t)1 << 42), CUDA_ERROR_OUT_OF_MEMORY);
    resident_end(&resident);
    EXPECT(device_memory(large));
}

SCENARIO(freed_pointer_beside_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());
    CUdeviceptr device = ADDRESS(device_memory(large));
    void *pinned = pinned_buffer();
    unsigned answer;

    CHECK(cuMemFree(device));
    CHECK(cuMemFreeHost(pinned));
    resident_start(&resident);
    EXPECT_EQUAL(cuPointerGetAttribute(&answer, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, device),
                 CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(cuMemHostGetFlags(&answer, pinned), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(cuMemGetAddressRange(NULL, NULL, device), CUDA_ERROR_NOT_FOUND);
    EXPECT_EQUAL(cuMemFree(device), CUDA_ERROR_INVALID_VALUE);
    resident_end(&resident);
}

/* The driver hands the same address out again, so no record of the old block may remain. */
SCENARIO(freed_in_stream_order)
{
    for (int value = 1; value <= ROUNDS; value++) {
        int *block = device_memory(large);

        launch_fill(NULL, block, value, 0);
        launch_relay(NULL, kit.scratch, block, 0);
        CHECK(cuMemFreeAsync(ADDRESS(block), NULL));
        CHECK(cuStreamSynchronize(NULL));
        EXPECT_DEVICE(NULL, kit.scratch, value);
    }
}

/* The wait is the driver's only chance to return the memory to the system. */
SCENARIO(async_memory_released_at_wait)
{
    const size_t size = (size_t)1024 * MIB;
    CUstream stream = non_blocking_stream();
    CUdeviceptr block;

    warm_up(stream);

    size_t before = free_memory();

    for (int cycle = 0; cycle < 3; cycle++) {
        CHECK(cuMemAllocAsync(&block, size, stream));
        CHECK(cuMemFreeAsync(block, stream));
        launch_fill(stream, kit.scratch, 0, 0);
        CHECK(cuStreamSynchronize(stream));
        EXPECT(free_memory() + size / 2 > before);
    }
    for (int i = 0; i < 3; i++)
        warm_up(stream);
}

/* Pitched blocks have no size classes. */
static void allocate_and_free(size_t kibibytes)
{
    CUdeviceptr block;

    CHECK(cuMemAllocPitch(&block, &(size_t){}, 1024, kibibytes, sizeof(int)));
    launch_fill(NULL, (int *)block, 1, 0);
    CHECK(cuMemFree(block));
}

SCENARIO(sizes_vary)
{
    for (size_t step = 0; step < 600; step++)
        allocate_and_free(1 + step * 7919 % 1601);
}

/* Each size recurs, but only after more bytes than the pool holds. */
SCENARIO(sizes_recur_beyond_limit)
{
    for (size_t step = 0; step < 600; step++)
        allocate_and_free(1024 + step % 40);
}

SCENARIO(one_size_among_varying)
{
    for (size_t step = 0; step < 600; step++)
        allocate_and_free(step % 4 ? 2 + step : 1);
}
