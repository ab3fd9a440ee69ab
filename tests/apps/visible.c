/* Memory that both sides see, named directly by a kernel or a copy. */
#include <stdlib.h>
#include <unistd.h>

#include "harness/witness.h"

static void read_what_kernels_write(int *device_view, const int *host_view)
{
    CUstream stream = non_blocking_stream();

    warm_up(stream);
    for (int value = 1; value <= ROUNDS; value++) {
        launch_fill(stream, device_view, value, SLOW_US);
        CRITICAL_WAIT(stream);
        EXPECT_HOST(host_view, value);
    }
}

static void read_through_mapping(int *host)
{
    CUdeviceptr mapped;
    CHECK(cuMemHostGetDevicePointer(&mapped, host, 0));
    read_what_kernels_write((int *)mapped, host);
}

static int *registered_buffer(void)
{
    size_t page = sysconf(_SC_PAGESIZE);
    int *buffer = aligned_alloc(page, page);

    EXPECT(buffer);
    set_buffer(buffer, 0);
    CHECK(cuMemHostRegister(buffer, page, CU_MEMHOSTREGISTER_DEVICEMAP));
    return buffer;
}

SCENARIO(pinned)
{
    int *buffer = pinned_buffer();
    read_what_kernels_write(buffer, buffer);
}

SCENARIO(mapped)
{
    void *buffer;
    CHECK(cuMemHostAlloc(&buffer, BUFFER_BYTES, CU_MEMHOSTALLOC_DEVICEMAP));
    read_through_mapping(buffer);
}

SCENARIO(registered)
{
    read_through_mapping(registered_buffer());
}

SCENARIO(registered_late)
{
    warm_up(NULL);
    read_through_mapping(registered_buffer());
}

SCENARIO(managed)
{
    CUdeviceptr buffer;
    CHECK(cuMemAllocManaged(&buffer, BUFFER_BYTES, CU_MEM_ATTACH_GLOBAL));
    if (!gpu_attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS))
        skip("the device has no concurrent access to managed memory");
    read_what_kernels_write((int *)buffer, (int *)buffer);
}

static void read_managed_variable(CUfunction set, CUdeviceptr variable)
{
    for (int value = 1; value <= ROUNDS; value++) {
        LAUNCH(set, NULL, &value, &(unsigned){SLOW_US});
        CRITICAL_WAIT(NULL);
        EXPECT_EQUAL(*(volatile int *)variable, value);
    }
}

SCENARIO(managed_variable)
{
    CUdeviceptr variable;

    warm_up(NULL);
    CUmodule module = gpu_load(&managed_image);
    CHECK(cuModuleGetGlobal(&variable, NULL, module, "managed_value"));
    read_managed_variable(gpu_function(module, "set_managed_value"), variable);
}

SCENARIO(managed_variable_in_library)
{
    CUlibrary library;
    CUkernel set;
    CUdeviceptr variable;

    warm_up(NULL);
    CHECK(cuLibraryLoadData(&library, managed_image.code, NULL, NULL, 0, NULL, NULL, 0));
    CHECK(cuLibraryGetKernel(&set, library, "set_managed_value"));
    CHECK(cuLibraryGetManaged(&variable, NULL, library, "managed_value"));
    read_managed_variable((CUfunction)set, variable);
}

SCENARIO(overwritten_input)
{
    int *input = pinned_buffer(), *output = device_buffer();

    warm_up(NULL);
    for (int value = 1; value <= ROUNDS; value++) {
        set_buffer(input, value);
        launch_relay(NULL, output, input, SLOW_US);
        CRITICAL_WAIT(NULL);
        set_buffer(input, -1);
        EXPECT_DEVICE(NULL, output, value);
    }
}

SCENARIO(overwritten_upload)
{
    CUstream stream = non_blocking_stream();
    int *host = pinned_buffer(), *device = device_buffer();

    for (int value = 1; value <= ROUNDS; value++) {
        warm_up(stream);
        set_buffer(host, value);
        launch_fill(stream, kit.scratch, 0, SLOW_US);
        CHECK(cuMemcpyHtoDAsync(ADDRESS(device), host, BUFFER_BYTES, stream));
        CRITICAL_WAIT(stream);
        set_buffer(host, -1);
        EXPECT_DEVICE(stream, device, value);
    }
}

SCENARIO(memset_of_pinned)
{
    int *host = pinned_buffer();

    for (int value = 1; value <= ROUNDS; value++) {
        warm_up(NULL);
        launch_fill(NULL, kit.scratch, 0, SLOW_US);
        CHECK(cuMemsetD32Async(ADDRESS(host), value, BLOCK_THREADS, NULL));
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(host, value);
    }
}

/* Starts a download on one stream, and leaves it to `wait` to reach it from another. */
static void download_behind(CUstream copier, CUstream waiter, void (*wait)(CUstream, CUstream))
{
    int *host = pinned_buffer(), *device = device_buffer();

    for (int value = 1; value <= ROUNDS; value++) {
        warm_up(waiter);
        launch_fill(copier, device, value, SLOW_US);
        CHECK(cuMemcpyDtoHAsync(host, ADDRESS(device), BUFFER_BYTES, copier));
        wait(copier, waiter);
        EXPECT_HOST(host, value);
    }
}

static void launch_and_wait(CUstream copier, CUstream waiter)
{
    (void)copier;
    launch_fill(waiter, kit.scratch, 0, 0);
    CRITICAL_WAIT(waiter);
}

static void only_wait(CUstream copier, CUstream waiter)
{
    (void)copier;
    CRITICAL_WAIT(waiter);
}

static void wait_for_context(CUstream copier, CUstream waiter)
{
    (void)copier;
    launch_fill(waiter, kit.scratch, 0, 0);
    CRITICAL(cuCtxSynchronize());
}

static void wait_through_event(CUstream copier, CUstream waiter)
{
    chain(copier, waiter);
    launch_and_wait(copier, waiter);
}

static void wait_through_default_stream(CUstream copier, CUstream waiter)
{
    launch_fill(NULL, kit.scratch, 0, 0);
    launch_and_wait(copier, waiter);
}

SCENARIO(download)
{
    CUstream stream = non_blocking_stream();
    download_behind(stream, stream, launch_and_wait);
}

SCENARIO(chained_by_context)
{
    download_behind(non_blocking_stream(), non_blocking_stream(), wait_for_context);
}

SCENARIO(chained_by_event)
{
    download_behind(non_blocking_stream(), non_blocking_stream(), wait_through_event);
}

SCENARIO(chained_to_default_stream)
{
    download_behind(blocking_stream(), NULL, only_wait);
}

SCENARIO(chained_from_default_stream)
{
    download_behind(NULL, blocking_stream(), launch_and_wait);
}

SCENARIO(chained_through_default_stream)
{
    download_behind(blocking_stream(), blocking_stream(), wait_through_default_stream);
}

SCENARIO(only_the_end_of_copies)
{
    int *host = pinned_buffer(), *device = device_buffer();

    EACH_ROUND (value) {
        set_buffer(host, -value);
        CHECK(cuMemcpyHtoDAsync(ADDRESS(device), host, BUFFER_BYTES, NULL));
        CHECK(cuStreamSynchronize(NULL));
        produce(NULL, device, value);
        CRITICAL_WAIT(NULL);
        download(NULL, host, device, BUFFER_BYTES);
        EXPECT_HOST(host, value);
    }
}

/* No kernel is given this memory. On some devices the host still may not touch it while one runs.
 */
SCENARIO(managed_and_unused)
{
    warm_up(NULL);
    CHECK(cuMemAllocManaged(&(CUdeviceptr){0}, BUFFER_BYTES, CU_MEM_ATTACH_GLOBAL));
    expect_real_waits(NULL);
}
