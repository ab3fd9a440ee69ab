/* Kernels over managed memory. The suite runs these with WITH_PTX=1. */
#include "harness/kit.h"

enum { SWEEP_COUNT = 40, LARGE_BYTES = 2 * MIB };

static int *create_managed_memory(void)
{
    CUdeviceptr address;

    CHECK(cuMemAllocManaged(&address, (size_t)2 * LARGE_BYTES, CU_MEM_ATTACH_GLOBAL));
    return (int *)address;
}

/* The host rewrites the memory, and then the kernel does, `launch_count` times. */
static void sweep_repeatedly(int *memory, size_t size, int launch_count)
{
    size_t count = size / sizeof *memory;

    for (int value = 1; value <= SWEEP_COUNT; value++) {
        for (size_t i = 0; i < count; i += BLOCK_THREADS)
            memory[i] = -value;
        for (int i = 0; i < launch_count; i++)
            LAUNCH_BLOCKS(kit.fill, count / BLOCK_THREADS, nullptr, &memory, &value,
                          &(unsigned){0});
        CHECK(cuCtxSynchronize());
        EXPECT_HOST(memory, value);
        EXPECT_HOST(memory + count - BLOCK_THREADS, value);
    }
}

SCENARIO(large_sweeps)
{
    sweep_repeatedly(create_managed_memory(), LARGE_BYTES, 1);
}

SCENARIO(three_sweeps_each)
{
    sweep_repeatedly(create_managed_memory(), LARGE_BYTES, 3);
}

SCENARIO(small_sweeps)
{
    sweep_repeatedly(create_managed_memory(), MIB / 2, 1);
}

SCENARIO(own_prefetch)
{
    int *memory = create_managed_memory();

    CHECK(cuMemPrefetchAsync(ADDRESS(memory), BUFFER_BYTES,
                             (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_HOST}, 0, nullptr));
    sweep_repeatedly(memory, LARGE_BYTES, 1);
}

SCENARIO(last_prefetch_is_queried)
{
    int *memory = create_managed_memory(), location = 0;

    sweep_repeatedly(memory, LARGE_BYTES, 1);
    CHECK(cuMemRangeGetAttribute(&location, sizeof location,
                                 CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, ADDRESS(memory),
                                 LARGE_BYTES));
    EXPECT_EQUAL(location, CU_DEVICE_INVALID);
}
