/* Allocators other than cuMemAlloc at a fixed size. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/resident.h"
#include "harness/witness.h"

enum { CYCLES = 100, IDLE_S = 2 };

/* The real driver always zeroes a block this big. */
static const size_t large = (size_t)8 * MIB;

static void expect_zero_on_host(const unsigned char *bytes, size_t size)
{
    EXPECT(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* Checks that the block reads as zero on `stream`, and then overwrites it. */
static void expect_zero_and_overwrite(CUstream stream, CUdeviceptr block, size_t size)
{
    unsigned char *host = malloc(size);

    EXPECT(host);
    download(stream, host, (void *)block, size);
    expect_zero_on_host(host, size);
    free(host);
    CHECK(cuMemsetD8Async(block, 0xff, size, stream));
}

static size_t query_free_memory(void)
{
    size_t free_bytes, total_bytes;

    CHECK(cuMemGetInfo(&free_bytes, &total_bytes));
    return free_bytes;
}

/* Pitched allocations */

/* The first two have the same size in bytes, and the last three the same height. */
SCENARIO(pitches)
{
    static const size_t widths[] = {1000, 2000, 500, 1000}, heights[] = {64, 32, 32, 32};
    size_t first_pitches[COUNT_OF(widths)] = {}, pitch;
    CUdeviceptr block;

    for (size_t step = 0; step < CYCLES; step++) {
        size_t i = step % COUNT_OF(widths);

        CHECK(cuMemAllocPitch(&block, &pitch, widths[i], heights[i], sizeof(int)));
        if (!first_pitches[i])
            first_pitches[i] = pitch;
        EXPECT(pitch >= widths[i]);
        EXPECT_EQUAL(pitch, first_pitches[i]);
        CHECK(cuMemsetD2D8(block, pitch, 1, widths[i], heights[i]));
        CHECK(cuMemFree(block));
    }
}

SCENARIO(pitched_blocks_are_zero)
{
    CUstream stream = non_blocking_stream();
    CUdeviceptr block;
    size_t pitch;

    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        CHECK(cuMemAllocPitch(&block, &pitch, 4000, large / 4096, sizeof(int)));
        expect_zero_and_overwrite(stream, block, pitch * (large / 4096));
        CHECK(cuMemFree(block));
    }
}

SCENARIO(invalid_element_size)
{
    CUdeviceptr block;
    size_t pitch;

    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        CHECK(cuMemAllocPitch(&block, &pitch, 1000, 64, sizeof(int)));
        CHECK(cuMemFree(block));
        EXPECT_EQUAL(cuMemAllocPitch(&block, &pitch, 1000, 64, 3), CUDA_ERROR_INVALID_VALUE);
    }
}

SCENARIO(pitched_block_gives_way)
{
    struct resident resident = resident_create(non_blocking_stream());
    CUdeviceptr block;

    CHECK(cuMemAllocPitch(&block, &(size_t){}, 4096, large / 4096, sizeof(int)));
    CHECK(cuMemFree(block));
    resident_start(&resident);
    EXPECT(device_memory(query_free_memory() - large / 2));
    resident_end(&resident);
}

/* Sizes that vary */

/* Returns a multiple of 4 between 1 and 4 MiB, which differs for each of 1,601 steps. */
static size_t get_varying_size(size_t step)
{
    return MIB + 4 + step * 7919 % 1601 * 1960;
}

SCENARIO(varying_sizes)
{
    for (size_t step = 0; step < 200; step++) {
        size_t length = 400 + step * 7919 % 1601;
        int *blocks[] = {device_memory(length * 4096), device_memory(length * 3072),
                         device_memory(length * 1024)};

        launch_fill(NULL, blocks[0], (int)step, 0);
        launch_relay(NULL, blocks[1], blocks[0], 0);
        launch_relay(NULL, blocks[2], blocks[1], 0);
        launch_relay(NULL, kit.scratch, blocks[2], 0);
        for (size_t i = 0; i < COUNT_OF(blocks); i++)
            CHECK(cuMemFree(ADDRESS(blocks[i])));
    }
    EXPECT_DEVICE(NULL, kit.scratch, 199);
}

static void vary_sizes(void)
{
    for (size_t step = 0; step < ROUNDS; step++)
        CHECK(cuMemFree(ADDRESS(device_memory(get_varying_size(step)))));
}

enum { PADDED_SIZE = 3 * MIB - 4096 };

/* Slipstream gives this block at least 4,096 bytes of padding. */
static CUdeviceptr allocate_padded_block(void)
{
    vary_sizes();
    return ADDRESS(device_memory(PADDED_SIZE));
}

SCENARIO(varying_blocks_are_zero)
{
    CUstream stream = non_blocking_stream();

    for (size_t step = 0; step < 2 * (size_t)ROUNDS; step++) {
        size_t size = large + get_varying_size(step);
        CUdeviceptr block = ADDRESS(device_memory(size));

        expect_zero_and_overwrite(stream, block, size);
        CHECK(cuMemFree(block));
    }
}

/* The last block is the first that Slipstream pads. */
SCENARIO(growing_sizes)
{
    for (size_t step = 1; step <= 5; step++)
        CHECK(cuMemFree(ADDRESS(device_memory(large + step))));
    query_free_memory(); /* fails if a zero fill has failed */
}

static void expect_exact_range(CUdeviceptr block)
{
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_RANGE_SIZE;
    CUdeviceptr start, last_byte = block + PADDED_SIZE - 1;
    size_t sizes[3];

    CHECK(cuMemGetAddressRange(&start, NULL, last_byte));
    EXPECT_EQUAL(start, block);
    CHECK(cuMemGetAddressRange(NULL, &sizes[0], last_byte));
    CHECK(cuPointerGetAttribute(&sizes[1], attribute, last_byte));
    CHECK(cuPointerGetAttributes(1, &attribute, (void *[]){&sizes[2]}, last_byte));
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        EXPECT_EQUAL(sizes[i], PADDED_SIZE);
}

SCENARIO(range_of_padded_block)
{
    expect_exact_range(allocate_padded_block());
}

SCENARIO(pointer_into_padding)
{
    CUdeviceptr block = allocate_padded_block(), start = 0;

    /* Another allocation may start there. */
    cuMemGetAddressRange(&start, NULL, block + PADDED_SIZE);
    EXPECT(start != block);
    EXPECT_EQUAL(cuMemFree(block + PADDED_SIZE - 1), CUDA_ERROR_INVALID_VALUE);
    CHECK(cuMemFree(block));
    EXPECT_EQUAL(cuMemFree(block), CUDA_ERROR_INVALID_VALUE);
}

/* Each call ends `excess` bytes beyond the block. */
static void expect_copy_results(CUdeviceptr block, size_t excess, CUresult expected)
{
    static char host[BUFFER_BYTES];
    CUdeviceptr tail = block + PADDED_SIZE + excess - BUFFER_BYTES;
    CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                          .srcHost = host,
                          .srcPitch = 16,
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstDevice = tail,
                          .dstPitch = BUFFER_BYTES - 16,
                          .WidthInBytes = 16,
                          .Height = 2};

    EXPECT_EQUAL(cuMemcpyHtoD(tail, host, BUFFER_BYTES), expected);
    EXPECT_EQUAL(cuMemcpyDtoH(host, tail, BUFFER_BYTES), expected);
    EXPECT_EQUAL(cuMemcpyDtoDAsync(ADDRESS(kit.scratch), tail, BUFFER_BYTES, NULL), expected);
    EXPECT_EQUAL(cuMemsetD32(tail, 0, BLOCK_THREADS), expected);
    EXPECT_EQUAL(cuMemsetD2D32(tail, rows.dstPitch, 0, 4, 2), expected);
    EXPECT_EQUAL(cuMemcpy2DUnaligned(&rows), expected);
}

static void expect_exact_bounds(CUdeviceptr block)
{
    expect_copy_results(block, 0, CUDA_SUCCESS);
    expect_copy_results(block, sizeof(int), CUDA_ERROR_INVALID_VALUE);
}

SCENARIO(copies_into_padding)
{
    expect_exact_bounds(allocate_padded_block());
}

SCENARIO(padding_after_disabling)
{
    CUdeviceptr block = allocate_padded_block();

    query_free_memory(); /* empties the pool */
    CHECK(cuCtxSetFlags(CU_CTX_SYNC_MEMOPS));
    CHECK(cuCtxSynchronize());
    expect_exact_range(block);
    expect_exact_bounds(block);
}

/* Launches between pauses gain nothing, so the context is suspended. */
SCENARIO(padding_while_suspended)
{
    CUdeviceptr block = allocate_padded_block();

    query_free_memory();
    for (int i = 0; i < 16000; i++) {
        CHECK(cuLaunchCooperativeKernel(kit.fill, 1, 1, 1, BLOCK_THREADS, 1, 1, 0, NULL,
                                        (void *[]){&kit.scratch, &i, &(unsigned){0}}));
        pause_host(10);
    }
    expect_exact_bounds(block);
}

/* Keeps one block among temporaries, again and again. Returns how much more memory than their sizes
 * those blocks take. The mock driver counts single bytes. */
static size_t measure_live_padding(void)
{
    size_t expected_free_bytes = query_free_memory();

    for (size_t step = 0; step < CYCLES; step++) {
        size_t size = get_varying_size(step);

        for (size_t i = 1; i <= ROUNDS; i++)
            CHECK(cuMemFree(ADDRESS(device_memory(size + 4 * i))));
        device_memory(size);
        expected_free_bytes -= size;
    }
    return expected_free_bytes - query_free_memory();
}

SCENARIO(padding_is_limited)
{
    EXPECT(measure_live_padding() <= (size_t)32 * MIB);
}

SCENARIO(no_padding_in_scarce_memory)
{
    vary_sizes();
    device_memory(query_free_memory() / 8 * 7);
    EXPECT_EQUAL(measure_live_padding(), 0);
}

SCENARIO(no_padding_after_export)
{
    CHECK(cuIpcGetMemHandle(&(CUipcMemHandle){}, ADDRESS(device_memory(large))));
    EXPECT_EQUAL(measure_live_padding(), 0);
}

SCENARIO(no_padding_during_growth)
{
    size_t expected_free_bytes = query_free_memory();

    for (size_t step = 0; step < CYCLES; step++) {
        device_memory(get_varying_size(step));
        expected_free_bytes -= get_varying_size(step);
    }
    EXPECT_EQUAL(query_free_memory(), expected_free_bytes);
}

/* Stream-ordered allocations */

static CUdeviceptr allocate_async(CUstream stream, size_t size)
{
    CUdeviceptr block;

    CHECK(cuMemAllocAsync(&block, size, stream));
    return block;
}

static void run_async_cycles(CUstream stream, size_t size, int cycle_count)
{
    for (int value = 1; value <= cycle_count; value++) {
        CUdeviceptr block = allocate_async(stream, size);
        int reply[BLOCK_THREADS];

        launch_fill(stream, (int *)block, value, 0);
        CHECK(cuMemcpyDtoHAsync(reply, block, sizeof reply, stream));
        CHECK(cuMemFreeAsync(block, stream));
        CHECK(cuStreamSynchronize(stream));
        EXPECT_HOST(reply, value);
    }
}

static CUmemoryPool get_default_pool(void)
{
    CUmemoryPool pool;

    CHECK(cuDeviceGetDefaultMemPool(&pool, 0));
    return pool;
}

static cuuint64_t query_pool_attribute(CUmemPool_attribute attribute)
{
    cuuint64_t value;

    CHECK(cuMemPoolGetAttribute(get_default_pool(), attribute, &value));
    return value;
}

/* Asks the driver itself, through a pointer that Slipstream has had no chance to replace. */
static cuuint64_t peek_pool_attribute(CUmemPool_attribute attribute)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    void *(*find_symbol)(void *, const char *) = dlvsym(RTLD_DEFAULT, "dlsym", "GLIBC_2.2.5");
    typeof(cuMemPoolGetAttribute) *get_attribute = find_symbol(library, "cuMemPoolGetAttribute");
    cuuint64_t value;

    CHECK(get_attribute(get_default_pool(), attribute, &value));
    return value;
}

static void expect_nothing_retained(void)
{
    EXPECT_EQUAL(peek_pool_attribute(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD), 0);
    EXPECT_EQUAL(peek_pool_attribute(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 0);
}

/* A phase that makes Slipstream raise the release threshold. The scenarios below follow it. */
SCENARIO(async_cycles)
{
    run_async_cycles(non_blocking_stream(), large, CYCLES);
}

SCENARIO(threshold_is_raised)
{
    EXPECT(peek_pool_attribute(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) > 0);
}

SCENARIO(async_cycles_beside_permanent_block)
{
    CUstream stream = non_blocking_stream();
    CUdeviceptr block = allocate_async(stream, (size_t)1024 * MIB);

    run_async_cycles(stream, large, CYCLES);
    CHECK(cuMemFreeAsync(block, stream));
    CHECK(cuStreamSynchronize(stream));
    EXPECT(peek_pool_attribute(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT) <= (size_t)512 * MIB);
}

SCENARIO(async_blocks_are_zero)
{
    CUstream stream = non_blocking_stream();

    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        CUdeviceptr block;

        if (cycle % 2)
            block = allocate_async(stream, large);
        else
            CHECK(cuMemAllocFromPoolAsync(&block, large, get_default_pool(), stream));
        expect_zero_and_overwrite(stream, block, large);
        CHECK(cuMemFreeAsync(block, stream));
        CHECK(cuStreamSynchronize(stream));
    }
}

SCENARIO(pool_attributes_are_default)
{
    EXPECT_EQUAL(query_pool_attribute(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD), 0);
    EXPECT_EQUAL(query_pool_attribute(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 0);
}

SCENARIO(own_threshold)
{
    cuuint64_t threshold = 4096;

    CHECK(cuMemPoolSetAttribute(get_default_pool(), CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold));
    run_async_cycles(NULL, large, ROUNDS);
    EXPECT_EQUAL(query_pool_attribute(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD), threshold);
}

SCENARIO(own_pool)
{
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemoryPool pool;

    CHECK(cuMemPoolCreate(&pool, &properties));
    CHECK(cuDeviceSetMemPool(0, pool));
    run_async_cycles(NULL, large, ROUNDS);
    expect_nothing_retained();
}

SCENARIO(released_for_query_beside_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());

    resident_start(&resident);
    query_free_memory();
    expect_nothing_retained();
    resident_end(&resident);
}

SCENARIO(released_for_allocation)
{
    size_t size = query_free_memory() / 4 * 3;

    run_async_cycles(non_blocking_stream(), size, ROUNDS);
    EXPECT(device_memory(size));
}

SCENARIO(released_when_idle)
{
    sleep(IDLE_S);
    expect_nothing_retained();
}

SCENARIO(released_by_reset)
{
    CHECK(cuDevicePrimaryCtxReset(0));
    kit_start();
    expect_nothing_retained();
}

SCENARIO(released_by_disabling)
{
    CHECK(cuCtxSetFlags(CU_CTX_SYNC_MEMOPS));
    run_async_cycles(NULL, large, 1);
    expect_nothing_retained();
}

SCENARIO(released_during_capture)
{
    CUstream stream = non_blocking_stream();
    CUgraph graph;

    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    query_free_memory();
    launch_fill(stream, kit.scratch, 1, 0);
    CHECK(cuStreamEndCapture(stream, &graph));
    expect_nothing_retained();
}

/* The driver reuses the memory by itself, so zero fills would only cost time. */
SCENARIO(async_cycles_without_waits)
{
    CUstream stream = non_blocking_stream();

    for (int cycle = 0; cycle < 10 * CYCLES; cycle++)
        CHECK(cuMemFreeAsync(allocate_async(stream, BUFFER_BYTES), stream));
    CHECK(cuStreamSynchronize(stream));
    expect_nothing_retained();
}

/* Frees through the other API */

SCENARIO(async_block_freed_by_blocking_call)
{
    CUstream stream = non_blocking_stream();

    for (int cycle = 0; cycle < CYCLES; cycle++) {
        CUdeviceptr block = allocate_async(stream, large);

        launch_fill(stream, (int *)block, cycle, 0);
        CHECK(cuStreamSynchronize(stream));
        CHECK(cuMemFree(block));
        launch_fill(stream, kit.scratch, cycle, 0);
        CHECK(cuStreamSynchronize(stream));
    }
}

SCENARIO(finished_block_freed_in_stream_order)
{
    CUstream stream = non_blocking_stream();

    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        CUdeviceptr block = ADDRESS(device_memory(large));

        expect_zero_and_overwrite(stream, block, large);
        CHECK(cuStreamSynchronize(stream));
        CHECK(cuMemFreeAsync(block, stream));
    }
}

SCENARIO(busy_block_freed_in_stream_order)
{
    CUstream stream = non_blocking_stream();

    for (int value = 1; value <= ROUNDS; value++) {
        int *block = device_buffer();

        launch_fill(stream, block, value, 0);
        launch_relay(stream, kit.scratch, block, SLOW_US);
        CHECK(cuMemFreeAsync(ADDRESS(block), stream));
        block = device_buffer();
        launch_fill(NULL, block, -value, 0);
        CHECK(cuCtxSynchronize());
        EXPECT_DEVICE(stream, kit.scratch, value);
        EXPECT_DEVICE(stream, block, -value);
    }
}

/* Managed allocations */

static const CUmemLocation first_device = {.type = CU_MEM_LOCATION_TYPE_DEVICE};

static CUdeviceptr allocate_managed(size_t size, unsigned flags)
{
    CUdeviceptr block;

    CHECK(cuMemAllocManaged(&block, size, flags));
    return block;
}

SCENARIO(managed_temporaries)
{
    int *cells = (int *)allocate_managed(BUFFER_BYTES, CU_MEM_ATTACH_GLOBAL);

    for (int value = 1; value <= 2 * CYCLES; value++) {
        CUdeviceptr left = allocate_managed(MIB / 2, CU_MEM_ATTACH_GLOBAL);
        CUdeviceptr right = allocate_managed(MIB / 2, CU_MEM_ATTACH_GLOBAL);

        launch_fill(NULL, (int *)left, value, 0);
        launch_relay(NULL, cells, (int *)left, 0);
        CHECK(cuCtxSynchronize());
        EXPECT_HOST(cells, value);
        CHECK(cuMemFree(left));
        CHECK(cuMemFree(right));
    }
}

/* The mock driver's managed memory does not migrate, so another mapping causes the page faults. */
SCENARIO(managed_temporaries_on_host)
{
    for (int value = 1; value <= 2 * CYCLES; value++) {
        int *block = (int *)allocate_managed(MIB / 2, CU_MEM_ATTACH_GLOBAL);
        void *pages =
            mmap(NULL, MIB / 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

        EXPECT(pages != MAP_FAILED);
        memset(pages, 1, MIB / 16);
        CHECK(munmap(pages, MIB / 16));
        memset(block, 1, MIB / 2);
        launch_fill(NULL, block, value, 0);
        CHECK(cuCtxSynchronize());
        EXPECT_HOST(block, value);
        CHECK(cuMemFree(ADDRESS(block)));
    }
}

SCENARIO(managed_blocks_are_zero_for_host)
{
    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        CUdeviceptr block = allocate_managed(large, CU_MEM_ATTACH_GLOBAL);

        expect_zero_on_host((void *)block, large);
        memset((void *)block, 0xff, large);
        CHECK(cuMemFree(block));
    }
}

SCENARIO(managed_blocks_are_zero_for_device)
{
    CUstream stream = non_blocking_stream();

    for (int cycle = 0; cycle < ROUNDS; cycle++) {
        CUdeviceptr block = allocate_managed(large, CU_MEM_ATTACH_GLOBAL);

        expect_zero_and_overwrite(stream, block, large);
        CHECK(cuMemFree(block));
    }
}

static CUresult query_read_mostly(CUdeviceptr block, int *is_read_mostly)
{
    return cuMemRangeGetAttribute(is_read_mostly, sizeof(int), CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY,
                                  block, large);
}

SCENARIO(managed_blocks_with_state)
{
    CUstream stream = non_blocking_stream();

    for (int cycle = 0; cycle < 4 * ROUNDS; cycle++) {
        int variant = cycle / ROUNDS, is_read_mostly;
        CUdeviceptr block =
            allocate_managed(large, variant == 3 ? CU_MEM_ATTACH_HOST : CU_MEM_ATTACH_GLOBAL);

        CHECK(query_read_mostly(block, &is_read_mostly));
        EXPECT(!is_read_mostly);
        if (variant == 0)
            CHECK(cuMemAdvise(block, large, CU_MEM_ADVISE_SET_READ_MOSTLY, first_device));
        if (variant == 1)
            CHECK(cuMemPrefetchAsync(block + MIB, MIB, first_device, 0, stream));
        if (variant == 2)
            CHECK(cuStreamAttachMemAsync(stream, block, 0, CU_MEM_ATTACH_SINGLE));
        CHECK(cuMemFree(block));
    }
}

static CUdeviceptr get_freed_managed_block(void)
{
    CUdeviceptr block = allocate_managed(large, CU_MEM_ATTACH_GLOBAL);

    CHECK(cuMemFree(block));
    return block;
}

SCENARIO(freed_managed_block)
{
    EXPECT(cuMemFree(get_freed_managed_block()) != CUDA_SUCCESS);
    EXPECT(query_read_mostly(get_freed_managed_block(), &(int){}) != CUDA_SUCCESS);
    if (!gpu_attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS))
        EXPECT(cuMemPrefetchAsync(get_freed_managed_block(), large, first_device, 0, NULL) !=
               CUDA_SUCCESS);
}

/* Texture objects */

static CUresult try_create_texture(CUtexObject *texture, const int *memory)
{
    static CUDA_RESOURCE_DESC resource = {
        .resType = CU_RESOURCE_TYPE_LINEAR,
        .res.linear = {0, CU_AD_FORMAT_SIGNED_INT32, 1, BUFFER_BYTES}};
    static const CUDA_TEXTURE_DESC sampling = {.flags = CU_TRSF_READ_AS_INTEGER};

    resource.res.linear.devPtr = ADDRESS(memory);
    return cuTexObjectCreate(texture, &resource, &sampling, NULL);
}

static CUtexObject create_texture(const int *memory)
{
    CUtexObject texture;

    CHECK(try_create_texture(&texture, memory));
    return texture;
}

/* Passes a value along a ring of buffers, through a new texture for each step. */
static void relay_through_textures(int buffer_count)
{
    CUfunction fetch = gpu_function(gpu_load(&accesses_image), "fetch_texture");
    int *buffers[CYCLES];

    for (int i = 0; i < buffer_count; i++) {
        buffers[i] = device_buffer();
        launch_fill(NULL, buffers[i], i + 1, 0);
    }
    for (int step = 0; step < 2 * CYCLES; step++) {
        CUtexObject texture = create_texture(buffers[step % buffer_count]);

        LAUNCH(fetch, NULL, &buffers[(step + 1) % buffer_count], &texture, &(unsigned){0});
        CHECK(cuCtxSynchronize());
        CHECK(cuTexObjectDestroy(texture));
    }
    for (int i = 0; i < buffer_count; i++)
        EXPECT_DEVICE(NULL, buffers[i], 1);
}

SCENARIO(texture_for_each_call)
{
    relay_through_textures(3);
}

SCENARIO(many_textures)
{
    relay_through_textures(CYCLES);
}

static CUtexObject get_destroyed_texture(const int *memory)
{
    CUtexObject texture = create_texture(memory);

    CHECK(cuTexObjectDestroy(texture));
    return texture;
}

/* The driver need not refuse these calls, so the results are printed for comparison. */
SCENARIO(destroyed_texture)
{
    CUDA_RESOURCE_DESC resource;
    CUtexObject texture;
    int *block = device_memory(large);

    printf("%d\n", cuTexObjectGetResourceDesc(&resource, get_destroyed_texture(block)));
    printf("%d\n", cuTexObjectDestroy(get_destroyed_texture(block)));
    get_destroyed_texture(block);
    CHECK(cuMemFree(ADDRESS(block)));
    query_free_memory();
    printf("%d\n", try_create_texture(&texture, block));
}

SCENARIO(texture_does_not_hold_memory)
{
    int *block = device_memory(large);

    get_destroyed_texture(block);

    size_t while_live = query_free_memory();

    CHECK(cuMemFree(ADDRESS(block)));
    EXPECT(query_free_memory() >= while_live + large / 2);
}
