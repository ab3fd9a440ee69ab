/* Host memory that kernels reach without being handed a plain pointer to it. */
#include <limits.h>
#include <stdlib.h>

#include "harness/witness.h"

enum { TABLE_SLOTS = 16, LARGE_TABLE_SLOTS = MIB / sizeof(int *) };

static unsigned slow = SLOW_US;
static int *target;
static int **slot; /* on the device: holds the target's address */

static void aim_at(int *buffer)
{
    target = buffer;
    warm_up(NULL);
}

static void read_what_is_written(void (*launch)(int value))
{
    for (int value = 1; value <= ROUNDS; value++) {
        launch(value);
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(target, value);
    }
}

static void launch_with_box(int value)
{
    LAUNCH(basic_kernel("fill_box"), NULL, &(struct box){value, target}, &slow);
}

static void launch_with_packed_box(int value)
{
    LAUNCH(basic_kernel("fill_packed_box"), NULL, &(struct packed_box){1, target}, &value, &slow);
}

static void launch_with_end(int value)
{
    LAUNCH(basic_kernel("fill_backwards"), NULL, &(int *){target + BLOCK_THREADS}, &value, &slow);
}

static void launch_with_buffer_of_arguments(int value)
{
    struct {
        int *out;
        int value;
        unsigned delay_us;
    } arguments = {target, value, SLOW_US};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &(size_t){sizeof arguments}, CU_LAUNCH_PARAM_END};

    CHECK(cuLaunchKernel(kit.fill, 1, 1, 1, BLOCK_THREADS, 1, 1, 0, NULL, NULL, extra));
}

static void launch_with_slot(int value)
{
    LAUNCH(basic_kernel("fill_through"), NULL, &slot, &value, &slow);
}

static void launch_with_symbol(int value)
{
    LAUNCH(basic_kernel("fill_symbol_target"), NULL, &value, &slow);
}

static void launch_with_pointer(int value)
{
    launch_fill(NULL, target, value, SLOW_US);
}

/* As a kernel's argument, an address inside a table would count as an escape by itself. */
static void copy_to_slot(int **entry)
{
    slot = device_memory(sizeof *slot);
    CHECK(cuMemcpyDtoD(ADDRESS(slot), ADDRESS(entry), sizeof *slot));
}

/* Uploads a table that ends with the target's address. */
static void upload_table(size_t slots)
{
    int **host = calloc(slots, sizeof *host), **device = device_memory(slots * sizeof *device);

    EXPECT(host);
    host[slots - 1] = target;
    CHECK(cuMemcpyHtoD(ADDRESS(device), host, slots * sizeof *host));
    free(host);
    copy_to_slot(&device[slots - 1]);
}

SCENARIO(in_struct)
{
    aim_at(pinned_buffer());
    read_what_is_written(launch_with_box);
}

SCENARIO(in_packed_struct)
{
    aim_at(pinned_buffer());
    read_what_is_written(launch_with_packed_box);
}

SCENARIO(past_the_end)
{
    aim_at(pinned_buffer());
    read_what_is_written(launch_with_end);
}

SCENARIO(in_buffer_of_arguments)
{
    aim_at(pinned_buffer());
    read_what_is_written(launch_with_buffer_of_arguments);
}

SCENARIO(in_table)
{
    aim_at(pinned_buffer());
    upload_table(TABLE_SLOTS);
    read_what_is_written(launch_with_slot);
}

SCENARIO(in_large_table)
{
    aim_at(pinned_buffer());
    upload_table(LARGE_TABLE_SLOTS);
    read_what_is_written(launch_with_slot);
}

SCENARIO(in_second_row)
{
    aim_at(pinned_buffer());
    int *rows[2][TABLE_SLOTS] = {{NULL}, {target}};
    int **device = device_memory(2 * sizeof *device);

    CHECK(cuMemcpy2DUnaligned(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                               .srcHost = rows,
                                               .srcPitch = sizeof rows[0],
                                               .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                               .dstDevice = ADDRESS(device),
                                               .dstPitch = sizeof *device,
                                               .WidthInBytes = sizeof *device,
                                               .Height = 2}));
    copy_to_slot(&device[1]);
    read_what_is_written(launch_with_slot);
}

static void stage_target(void *staging)
{
    *(int **)staging = target;
}

/* The address is not yet in the upload's source when the upload is queued. */
SCENARIO(staged_by_host_function)
{
    int *staging = pinned_buffer();

    slot = device_memory(sizeof *slot);
    aim_at(pinned_buffer());
    launch_fill(NULL, kit.scratch, 0, SLOW_US);
    CHECK(cuLaunchHostFunc(NULL, stage_target, staging));
    CHECK(cuMemcpyHtoDAsync(ADDRESS(slot), staging, sizeof *slot, NULL));
    read_what_is_written(launch_with_slot);
}

SCENARIO(in_symbol)
{
    CUdeviceptr symbol;

    aim_at(pinned_buffer());
    CHECK(cuModuleGetGlobal(&symbol, NULL, kit.module, "symbol_target"));
    CHECK(cuMemcpyHtoD(symbol, &target, sizeof target));
    read_what_is_written(launch_with_symbol);
}

SCENARIO(stored_by_kernel)
{
    slot = device_memory(sizeof *slot);
    aim_at(pinned_buffer());
    LAUNCH(basic_kernel("store_pointer"), NULL, &slot, &target);
    CHECK(cuStreamSynchronize(NULL));
    read_what_is_written(launch_with_slot);
}

SCENARIO(stored_by_graph)
{
    CUstream stream = non_blocking_stream();
    CUfunction store = basic_kernel("store_pointer");
    CUgraph graph;
    CUgraphExec exec;

    slot = device_memory(sizeof *slot);
    aim_at(pinned_buffer());
    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    LAUNCH(store, stream, &slot, &target);
    CHECK(cuStreamEndCapture(stream, &graph));
    CHECK(cuGraphInstantiate(&exec, graph, 0));
    CHECK(cuGraphLaunch(exec, NULL));
    read_what_is_written(launch_with_slot);
}

/* No launch ever shows the pointer. */
SCENARIO(stored_by_built_graph)
{
    CUgraph graph;
    CUgraphExec exec;
    CUDA_KERNEL_NODE_PARAMS store = {basic_kernel("store_pointer"),
                                     1,
                                     1,
                                     1,
                                     1,
                                     1,
                                     1,
                                     .kernelParams = (void *[]){&slot, &target}};

    slot = device_memory(sizeof *slot);
    aim_at(pinned_buffer());
    CHECK(cuGraphCreate(&graph, 0));
    CHECK(cuGraphAddKernelNode(&(CUgraphNode){NULL}, graph, NULL, 0, &store));
    CHECK(cuGraphInstantiate(&exec, graph, 0));
    CHECK(cuGraphLaunch(exec, NULL));
    read_what_is_written(launch_with_slot);
}

SCENARIO(outlasts_another_free)
{
    int *unrelated = pinned_buffer();

    aim_at(pinned_buffer());
    upload_table(TABLE_SLOTS);
    CHECK(cuMemFreeHost(unrelated));
    read_what_is_written(launch_with_slot);
}

SCENARIO(uploaded_before_registering)
{
    static _Alignas(4096) int page[4096 / sizeof(int)];

    if (!gpu_attribute(CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM))
        skip("the device knows registered memory by another address");
    aim_at(page);
    upload_table(TABLE_SLOTS);
    CHECK(cuMemHostRegister(page, sizeof page, CU_MEMHOSTREGISTER_DEVICEMAP));
    read_what_is_written(launch_with_slot);
}

/* Only the waits after the free can be skipped. */
SCENARIO(until_freed)
{
    target = pinned_buffer();
    upload_table(TABLE_SLOTS);
    read_what_is_written(launch_with_slot);
    CHECK(cuMemFreeHost(target));
    warm_up(NULL);
}

static int *allocate_managed(void)
{
    CUdeviceptr address;

    CHECK(cuMemAllocManaged(&address, BUFFER_BYTES, CU_MEM_ATTACH_GLOBAL));
    return (int *)address;
}

/* Each job allocates its buffer, and uploads the pointer only if the address has changed. */
static void reuse_address(int *(*allocate)(void), CUresult (*release)(int *))
{
    uintptr_t uploaded = 0;
    int reuse_count = 0;

    warm_up(NULL);
    slot = device_memory(sizeof *slot);
    for (int value = 1; value <= ROUNDS; value++) {
        target = allocate();
        if ((uintptr_t)target == uploaded)
            reuse_count++;
        else
            CHECK(cuMemcpyHtoD(ADDRESS(slot), (void *)&target, sizeof target));
        uploaded = (uintptr_t)target;
        launch_with_slot(value);
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(target, value);
        CHECK(release(target));
    }
    if (!reuse_count)
        skip("the driver never returned the same address");
}

static CUresult free_pinned(int *buffer)
{
    return cuMemFreeHost(buffer);
}

static CUresult free_managed(int *buffer)
{
    return cuMemFree(ADDRESS(buffer));
}

SCENARIO(pinned_address_reused)
{
    reuse_address(pinned_buffer, free_pinned);
}

SCENARIO(managed_address_reused)
{
    reuse_address(allocate_managed, free_managed);
}

/* A subdomain is indexed by global cell number, through a base shifted by its first cell. */
static long first_cell;

static int *get_biased_base(void)
{
    return (int *)((uintptr_t)target - first_cell * sizeof(int));
}

static void launch_with_biased_base(int value)
{
    LAUNCH(basic_kernel("fill_at"), NULL, &(int *){get_biased_base()}, &first_cell, &value, &slow);
}

static void launch_with_biased_slot(int value)
{
    LAUNCH(basic_kernel("fill_at_through"), NULL, (void *)&slot, &first_cell, &value, &slow);
}

SCENARIO(biased_by_global_index)
{
    aim_at(allocate_managed());
    first_cell = 100000;
    read_what_is_written(launch_with_biased_base);
}

SCENARIO(biased_upwards_in_table)
{
    aim_at(pinned_buffer());
    first_cell = -(1L << 36);
    slot = device_memory(sizeof *slot);
    CHECK(cuMemcpyHtoD(ADDRESS(slot), (void *)&(int *){get_biased_base()}, sizeof *slot));
    read_what_is_written(launch_with_biased_slot);
}

SCENARIO(biased_into_device_block)
{
    char *neighbor = device_memory((size_t)8 * MIB);

    aim_at(pinned_buffer());
    first_cell = (long)((uintptr_t)target - (uintptr_t)(neighbor + MIB)) / (long)sizeof(int);
    read_what_is_written(launch_with_biased_base);
}

/* 0x7f is the top byte of most pointers. */
static void upload_int_max(int upload_count)
{
    static int distances[16 << 10];
    void *device = device_memory(sizeof distances);

    for (size_t i = 0; i < COUNT_OF(distances); i++)
        distances[i] = INT_MAX;
    pinned_buffer();
    for (int i = 0; i < upload_count; i++)
        CHECK(cuMemcpyHtoD(ADDRESS(device), distances, sizeof distances));
    warm_up(NULL);
}

SCENARIO(few_uploads)
{
    upload_int_max(4);
}

SCENARIO(many_uploads)
{
    upload_int_max(100);
}

static void aim_at_ordinary_memory(int *buffer)
{
    if (!gpu_attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS))
        skip("the device cannot reach ordinary host memory");
    EXPECT(buffer);
    set_buffer(buffer, 0);
    aim_at(buffer);
}

SCENARIO(ordinary_heap)
{
    aim_at_ordinary_memory(malloc(BUFFER_BYTES));
    read_what_is_written(launch_with_pointer);
}

SCENARIO(ordinary_heap_biased)
{
    aim_at_ordinary_memory(malloc(BUFFER_BYTES));
    first_cell = 1L << 30;
    read_what_is_written(launch_with_biased_base);
}

SCENARIO(ordinary_stack)
{
    int buffer[BLOCK_THREADS];

    aim_at_ordinary_memory(buffer);
    read_what_is_written(launch_with_packed_box);
    target = NULL;
}

SCENARIO(ordinary_static_in_table)
{
    static int buffer[BLOCK_THREADS];

    aim_at_ordinary_memory(buffer);
    upload_table(TABLE_SLOTS);
    read_what_is_written(launch_with_slot);
}

/* A kernel is told where to write only once it runs. Each round's target is new. */
SCENARIO(while_kernel_runs)
{
    CUstream worker = non_blocking_stream(), feeder = non_blocking_stream();
    int *flag = device_buffer();

    slot = device_memory(sizeof *slot);
    launch_fill(feeder, flag, 0, 0);
    EXPECT_DEVICE(feeder, flag, 0);

    /* Only the first round's pointer is new, so the kernel must be known to be short by then. */
    target = device_buffer();
    CHECK(cuMemcpyHtoD(ADDRESS(slot), &target, sizeof target));
    CHECK(cuCtxSynchronize());
    for (int i = 0; i < ROUNDS; i++) {
        LAUNCH(basic_kernel("await_task"), worker, &flag, &slot, &(int){0});
        CHECK(cuStreamSynchronize(worker));
    }
    for (int value = 1; value <= ROUNDS; value++) {
        target = pinned_buffer();
        LAUNCH(basic_kernel("await_task"), worker, &flag, &slot, &value);
        CHECK(cuMemcpyHtoDAsync(ADDRESS(slot), &target, sizeof target, feeder));
        CHECK(cuMemsetD32Async(ADDRESS(flag), value, 1, feeder));
        download(feeder, &(int){0}, flag, sizeof *flag);
        CRITICAL_WAIT(worker);
        EXPECT_HOST(target, value);
        CHECK(cuMemFreeHost(target));
        warm_up(worker);
        CHECK(cuCtxSynchronize());
    }
}
