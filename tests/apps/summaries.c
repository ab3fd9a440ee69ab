/* What a kernel's summary allows, and what it must not. The suite runs these with WITH_PTX=1. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/resident.h"
#include "harness/witness.h"

enum { LARGE_UPLOAD_BYTES = 64 * MIB, RELEASE_DELAY_US = 20000 };
enum { MODULE_COUNT = 50, LAUNCHES_PER_MODULE = 2 };

static CUfunction load_kernel(const char *name)
{
    static CUmodule module;

    if (!module)
        module = gpu_load(&accesses_image);
    return gpu_function(module, name);
}

/* Returns a pinned buffer whose address a kernel has stored in device memory. */
static int *create_escaped_buffer(void)
{
    int *buffer = pinned_buffer();

    LAUNCH(load_kernel("store_target"), NULL, &buffer);
    CHECK(cuCtxSynchronize());
    return buffer;
}

static void expect_deferred_waits(void)
{
    int *buffer = device_buffer();
    CUstream reader = non_blocking_stream();

    EACH_ROUND (value) {
        produce(NULL, buffer, value);
        CRITICAL_WAIT(NULL);
        EXPECT_DEVICE(reader, buffer, value);
    }
}

typedef void fill_function(int *out, int value, unsigned delay_us);

/* The same kernel writes a device buffer many times, and then one that the host reads. */
static void alternate_targets(fill_function *fill, int *host)
{
    int *device = device_buffer();

    for (int value = 1; value <= ROUNDS; value++) {
        for (int i = 0; i < WARM_UP_WAITS; i++) {
            fill(device, -1, 0);
            CHECK(cuStreamSynchronize(NULL));
        }
        fill(host, value, SLOW_US);
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(host, value);
    }
}

static void fill_directly(int *out, int value, unsigned delay_us)
{
    launch_fill(NULL, out, value, delay_us);
}

static void fill_by_difference(int *out, int value, unsigned delay_us)
{
    long difference = (char *)out - (char *)kit.scratch;

    LAUNCH(load_kernel("fill_by_difference"), NULL, &kit.scratch, &difference, &value, &delay_us);
}

static void fill_by_halves(int *out, int value, unsigned delay_us)
{
    unsigned high = ADDRESS(out) >> 32, low = ADDRESS(out);

    LAUNCH(load_kernel("fill_by_halves"), NULL, &high, &value, &low, &delay_us);
}

static void fill_encrypted(int *out, int value, unsigned delay_us)
{
    uintptr_t key = UINTPTR_MAX, cipher = ADDRESS(out) ^ key;

    LAUNCH(load_kernel("fill_encrypted"), NULL, &cipher, &key, &value, &delay_us);
}

static void fill_through_aliases(int *out, int value, unsigned delay_us)
{
    LAUNCH(load_kernel("fill_either"), NULL, &out, &out, &value, &delay_us);
}

static void fill_in_loop(int *out, int value, unsigned delay_us)
{
    LAUNCH(load_kernel("fill_prefix"), NULL, &out, &(unsigned){BLOCK_THREADS}, &value, &delay_us);
}

static int *upload_indexes(int first_index)
{
    int indexes[BLOCK_THREADS], *device = device_buffer();

    for (int i = 0; i < BLOCK_THREADS; i++)
        indexes[i] = first_index + i;
    CHECK(cuMemcpyHtoD(ADDRESS(device), indexes, sizeof indexes));
    return device;
}

static void fill_at_loaded_indexes(int *out, int value, unsigned delay_us)
{
    static int *indexes;

    if (!indexes)
        indexes = upload_indexes(0);
    LAUNCH(load_kernel("scatter"), NULL, &out, &indexes, &value, &delay_us);
}

SCENARIO(escaped_buffer)
{
    create_escaped_buffer();
}

SCENARIO(beside_escaped_buffer)
{
    create_escaped_buffer();
    expect_deferred_waits();
}

SCENARIO(after_large_upload)
{
    int *host = malloc(LARGE_UPLOAD_BYTES);

    EXPECT(host);
    for (size_t i = 0; i < LARGE_UPLOAD_BYTES / sizeof *host; i++)
        host[i] = (int)i;
    CHECK(cuMemcpyHtoD(ADDRESS(device_memory(LARGE_UPLOAD_BYTES)), host, LARGE_UPLOAD_BYTES));
    free(host);
    expect_deferred_waits();
}

SCENARIO(direct_pointer)
{
    alternate_targets(fill_directly, create_escaped_buffer());
}

SCENARIO(pointer_difference)
{
    alternate_targets(fill_by_difference, pinned_buffer());
}

/* So many modules use up the allowance for analysis, but not that for reading. The last kernel runs
 * for a while without a summary. */
SCENARIO(pointer_difference_from_start)
{
    int *host = pinned_buffer();

    for (int module_index = 0; module_index < MODULE_COUNT; module_index++) {
        CUfunction kernel = gpu_function(gpu_load(&accesses_image), "fill_by_difference");

        for (int launch = 0; launch < LAUNCHES_PER_MODULE; launch++)
            LAUNCH(kernel, NULL, &kit.scratch, &(long){0}, &(int){0}, &(unsigned){0});
        CHECK(cuStreamSynchronize(NULL));
    }
    for (int value = 1; value <= ROUNDS; value++) {
        fill_by_difference(host, value, SLOW_US);
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(host, value);
    }
}

SCENARIO(pointer_in_halves)
{
    alternate_targets(fill_by_halves, pinned_buffer());
}

SCENARIO(encrypted_pointer)
{
    alternate_targets(fill_encrypted, pinned_buffer());
}

SCENARIO(aliasing_arguments)
{
    alternate_targets(fill_through_aliases, create_escaped_buffer());
}

SCENARIO(grid_stride_loop)
{
    alternate_targets(fill_in_loop, create_escaped_buffer());
}

SCENARIO(loaded_indexes)
{
    alternate_targets(fill_at_loaded_indexes, create_escaped_buffer());
}

static int *allocate_pageable_buffer(void)
{
    int *buffer = calloc(1, BUFFER_BYTES);

    if (!gpu_attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS))
        skip("the device cannot access pageable memory");
    EXPECT(buffer);
    return buffer;
}

SCENARIO(pageable_pointer)
{
    alternate_targets(fill_directly, allocate_pageable_buffer());
}

SCENARIO(pageable_pointer_difference)
{
    alternate_targets(fill_by_difference, allocate_pageable_buffer());
}

SCENARIO(pageable_loaded_indexes)
{
    alternate_targets(fill_at_loaded_indexes, allocate_pageable_buffer());
}

/* The arguments stay the same. Only the larger grid reaches the pinned buffer. */
SCENARIO(larger_grid)
{
    int *host = pinned_buffer();
    long stride = host - kit.scratch;
    CUfunction kernel = load_kernel("fill_rows");

    for (int value = 1; value <= ROUNDS; value++) {
        for (int i = 0; i < WARM_UP_WAITS; i++) {
            LAUNCH(kernel, NULL, &kit.scratch, &stride, &(int){-1}, &(unsigned){0});
            CHECK(cuStreamSynchronize(NULL));
        }
        LAUNCH_BLOCKS(kernel, 2, NULL, &kit.scratch, &stride, &value, &(unsigned){SLOW_US});
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(host, value);
    }
}

/* Only the odd threads write host memory. */
SCENARIO(selected_pointer)
{
    int *host = pinned_buffer();

    warm_up(NULL);
    for (int value = 1; value <= WARM_UP_WAITS; value++) {
        LAUNCH(load_kernel("fill_either"), NULL, &kit.scratch, &host, &value, &(unsigned){SLOW_US});
        CRITICAL_WAIT(NULL);
        EXPECT_EQUAL(peek(host + 1), value);
    }
}

/* The base lies inside a device allocation, and the loaded indexes lead out of it. */
SCENARIO(biased_base_with_loaded_indexes)
{
    int *base = (int *)device_memory(MIB) + MIB / 8, *host = create_escaped_buffer();

    if (labs(host - base) > INT32_MAX - BLOCK_THREADS)
        skip("the allocations are too far apart for a 32-bit index");

    int *indexes = upload_indexes((int)(host - base));

    warm_up(NULL);
    for (int value = 1; value <= WARM_UP_WAITS; value++) {
        LAUNCH(load_kernel("scatter"), NULL, &base, &indexes, &value, &(unsigned){SLOW_US});
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(host, value);
    }
}

SCENARIO(pointer_in_symbol_of_callee)
{
    int *host = create_escaped_buffer();

    warm_up(NULL);
    for (int value = 1; value <= WARM_UP_WAITS; value++) {
        LAUNCH(load_kernel("fill_stored_target"), NULL, &value, &(unsigned){SLOW_US});
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(host, value);
    }
}

static CUtexObject create_texture(int *memory)
{
    CUDA_RESOURCE_DESC resource = {
        .resType = CU_RESOURCE_TYPE_LINEAR,
        .res.linear = {ADDRESS(memory), CU_AD_FORMAT_SIGNED_INT32, 1, BUFFER_BYTES}};
    CUtexObject texture;

    CHECK(cuTexObjectCreate(&texture, &resource,
                            &(CUDA_TEXTURE_DESC){.flags = CU_TRSF_READ_AS_INTEGER}, NULL));
    return texture;
}

/* The host overwrites the texture's memory once the kernel has been waited for. */
SCENARIO(texture_on_host_memory)
{
    int *host = pinned_buffer(), *out = device_buffer();
    CUtexObject texture = create_texture(host);

    warm_up(NULL);
    for (int value = 1; value <= WARM_UP_WAITS; value++) {
        set_buffer(host, value);
        LAUNCH(load_kernel("fetch_texture"), NULL, &out, &texture, &(unsigned){SLOW_US});
        CRITICAL_WAIT(NULL);
        set_buffer(host, -1);
        EXPECT_DEVICE(NULL, out, value);
    }
}

SCENARIO(texture_on_device_memory)
{
    int *out = device_buffer();
    CUtexObject texture = create_texture(kit.scratch);

    create_escaped_buffer();
    launch_fill(NULL, kit.scratch, 7, 0);
    for (int i = 0; i < WARM_UP_WAITS; i++) {
        LAUNCH(load_kernel("fetch_texture"), NULL, &out, &texture, &(unsigned){0});
        CHECK(cuStreamSynchronize(NULL));
    }
    EXPECT_DEVICE(NULL, out, 7);
}

/* Writes the variable by its name and through a pointer in turn, with other work in between. */
SCENARIO(managed_variable)
{
    CUmodule module = gpu_load(&managed_image);
    CUfunction by_name = gpu_function(module, "set_managed_value");
    CUfunction by_pointer = gpu_function(module, "fill_beside_managed_value");
    CUdeviceptr variable;
    unsigned delay_us = SLOW_US;

    CHECK(cuModuleGetGlobal(&variable, &(size_t){0}, module, "managed_value"));
    for (int value = 1; value <= 2 * ROUNDS; value++) {
        warm_up(NULL);
        if (value % 2)
            LAUNCH(by_name, NULL, &value, &delay_us);
        else
            LAUNCH(by_pointer, NULL, &variable, &value, &delay_us);
        CRITICAL_WAIT(NULL);
        EXPECT_EQUAL(peek((int *)variable), value);
    }
}

SCENARIO(silent_kernel_of_printing_module)
{
    CUfunction kernel = gpu_function(gpu_load(&printing_image), "fill_silently");

    for (int value = 1; value <= WARM_UP_WAITS; value++) {
        LAUNCH(kernel, NULL, &kit.scratch, &value);
        CHECK(cuStreamSynchronize(NULL));
    }
    EXPECT_DEVICE(NULL, kit.scratch, WARM_UP_WAITS);
}

static void *sleep_forever(void *)
{
    pause();
    return NULL;
}

SCENARIO(beside_idle_thread)
{
    CHECK(pthread_create(&(pthread_t){}, NULL, sleep_forever, NULL));
    expect_deferred_waits();
}

static struct resident resident;
static int is_release_due;

static void *release_resident(void *)
{
    spin_until(&is_release_due, true);
    usleep(RELEASE_DELAY_US);
    CHECK(cuCtxSetCurrent(kit.context));
    resident_release(&resident);
    return NULL;
}

/* The last kernel before the wait cannot spin, but it follows one that does. */
static void wait_behind_spinning_kernel(bool is_on_other_stream)
{
    CUfunction kernel = load_kernel("await_atomic_flag");
    pthread_t thread;

    resident = resident_create(non_blocking_stream());
    resident.kernel = kernel;

    CUstream stream = is_on_other_stream ? non_blocking_stream() : resident.stream;

    CHECK(pthread_create(&thread, NULL, release_resident, NULL));
    for (int i = 0; i < WARM_UP_WAITS; i++) {
        LAUNCH(kernel, resident.stream, &resident.flag, &resident.outcome);
        CHECK(cuStreamSynchronize(resident.stream));
    }
    warm_up(stream);
    resident_start(&resident);
    if (is_on_other_stream)
        chain(resident.stream, stream);
    launch_fill(stream, kit.scratch, 1, 0);
    __atomic_store_n(&is_release_due, true, __ATOMIC_RELEASE);
    CHECK(cuStreamSynchronize(stream));
    CHECK(pthread_join(thread, NULL));
    resident_end(&resident);
}

SCENARIO(spin_on_atomic)
{
    wait_behind_spinning_kernel(false);
}

SCENARIO(spin_on_other_stream)
{
    wait_behind_spinning_kernel(true);
}
