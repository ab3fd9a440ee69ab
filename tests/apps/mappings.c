/* Shared, virtual and stream-ordered memory costs only the waits behind the work that uses it. The
 * suite runs these with WITH_PTX=1. The witness stands in for the other process. */
#include "harness/witness.h"

enum { MAPPING_BYTES = 2 * MIB };

static void expect_real_wait_behind(int *block)
{
    for (int value = 1001; value <= 1000 + ROUNDS; value++) {
        produce(NULL, block, value);
        CRITICAL_WAIT(NULL);
        EXPECT(produced());
    }
}

static void expect_deferred_wait_behind(int *block)
{
    CUstream reader = non_blocking_stream();

    EACH_ROUND (value) {
        produce(NULL, block, value);
        CRITICAL_WAIT(NULL);
        EXPECT_DEVICE(reader, block, value);
    }
}

static void expect_only_block_is_shared(int *block)
{
    expect_real_wait_behind(block);
    expect_deferred_wait_behind(device_buffer());
}

static int *allocate_exported_block(void)
{
    int *block = device_memory(MAPPING_BYTES);

    CHECK(cuIpcGetMemHandle(&(CUipcMemHandle){}, ADDRESS(block)));
    return block;
}

SCENARIO(exported_block)
{
    expect_only_block_is_shared(allocate_exported_block());
}

SCENARIO(exported_after_use)
{
    int *block = device_memory(MAPPING_BYTES);

    expect_deferred_wait_behind(block);
    CHECK(cuIpcGetMemHandle(&(CUipcMemHandle){}, ADDRESS(block)));
    expect_real_wait_behind(block);
}

/* The kernel is launched while the block is still private. */
SCENARIO(exported_before_wait)
{
    EACH_ROUND (value) {
        int *block = device_memory(MAPPING_BYTES);

        produce(NULL, block, value);
        CHECK(cuIpcGetMemHandle(&(CUipcMemHandle){}, ADDRESS(block)));
        CRITICAL_WAIT(NULL);
        EXPECT(produced());
    }
}

SCENARIO(copy_into_exported_block)
{
    int *block = allocate_exported_block(), *source = device_buffer();

    EACH_ROUND (value) {
        produce(NULL, source, value);
        CHECK(cuMemcpyDtoDAsync(ADDRESS(block), ADDRESS(source), BUFFER_BYTES, NULL));
        CRITICAL_WAIT(NULL);
        EXPECT(produced());
    }
}

SCENARIO(loaded_pointer_to_exported_block)
{
    int *block = device_memory(MAPPING_BYTES), **slot = device_memory(sizeof block);
    CUfunction kernel = basic_kernel("fill_through");

    CHECK(cuMemcpyHtoD(ADDRESS(slot), (void *)&block, sizeof block));
    CHECK(cuIpcGetMemHandle(&(CUipcMemHandle){}, ADDRESS(block)));
    for (int value = 1; value <= ROUNDS; value++) {
        produce(NULL, kit.scratch, value);
        LAUNCH(kernel, NULL, (void *)&slot, &value, &(unsigned){0});
        CRITICAL_WAIT(NULL);
        EXPECT(produced());
    }
}

SCENARIO(exported_block_is_freed)
{
    CHECK(cuMemFree(ADDRESS(allocate_exported_block())));
    expect_deferred_wait_behind(device_buffer());
}

static void expect_real_wait_behind_event(bool is_recorded_later)
{
    CUevent event;

    CHECK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
    CHECK(cuEventRecord(event, NULL));
    EACH_ROUND (value) {
        produce(NULL, kit.scratch, value);
        CHECK(is_recorded_later ? cuEventRecord(event, NULL) : cuStreamWaitEvent(NULL, event, 0));
        CRITICAL_WAIT(NULL);
        EXPECT(produced());
    }
}

SCENARIO(interprocess_event_record)
{
    expect_real_wait_behind_event(true);
}

SCENARIO(interprocess_event_wait)
{
    expect_real_wait_behind_event(false);
}

static void grant_access(int *block, CUmemLocation location)
{
    CHECK(cuMemSetAccess(ADDRESS(block), MAPPING_BYTES,
                         &(CUmemAccessDesc){location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}, 1));
}

static int *map_block(CUmemLocationType location, CUmemAllocationHandleType handle_types)
{
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .requestedHandleTypes = handle_types,
                                      .location.type = location};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr address;

    CHECK(cuMemAddressReserve(&address, MAPPING_BYTES, 0, 0, 0));
    CHECK(cuMemCreate(&handle, MAPPING_BYTES, &properties, 0));
    CHECK(cuMemMap(address, MAPPING_BYTES, 0, handle, 0));
    CHECK(cuMemRelease(handle));
    grant_access((int *)address, (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, 0});
    return (int *)address;
}

SCENARIO(private_mapping)
{
    expect_deferred_wait_behind(map_block(CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_HANDLE_TYPE_NONE));
}

SCENARIO(exportable_mapping)
{
    expect_only_block_is_shared(
        map_block(CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
}

SCENARIO(host_mapping)
{
    expect_only_block_is_shared(map_block(CU_MEM_LOCATION_TYPE_HOST_NUMA, CU_MEM_HANDLE_TYPE_NONE));
}

SCENARIO(mapping_with_peer_access)
{
    int *block = map_block(CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_HANDLE_TYPE_NONE);

    grant_access(block, (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, 1});
    expect_real_wait_behind(block);
}

SCENARIO(unmap_after_wait)
{
    EACH_ROUND (value) {
        int *block = map_block(CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_HANDLE_TYPE_NONE);

        produce(NULL, block, value);
        CRITICAL_WAIT(NULL);
        CHECK(cuMemUnmap(ADDRESS(block), MAPPING_BYTES));
        EXPECT(produced());
    }
}

static int *allocate_from_new_pool(void)
{
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .handleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemoryPool pool;
    CUdeviceptr address;

    CHECK(cuMemPoolCreate(&pool, &properties));
    CHECK(cuMemAllocFromPoolAsync(&address, MAPPING_BYTES, pool, NULL));
    return (int *)address;
}

SCENARIO(own_pool)
{
    expect_deferred_wait_behind(allocate_from_new_pool());
}

SCENARIO(exported_pool_block)
{
    int *block = allocate_from_new_pool();

    CHECK(cuMemPoolExportPointer(&(CUmemPoolPtrExportData){}, ADDRESS(block)));
    expect_only_block_is_shared(block);
}
