/* Checks the summaries of generated kernels against their accesses on the GPU. */
#include "generated_module.h"
#include "harness/check.h"
#include "tracer.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

constexpr unsigned ATTEMPTS_PER_KERNEL = 40;
constexpr uint64_t MAX_THREADS_PER_LAUNCH = 2048;
constexpr uint64_t MAX_ACCESSES_PER_LAUNCH = 200000;

/* The host cannot predict the result of an atomic, which adds up to 255 elements to an address. */
constexpr uint64_t BUFFER_MARGIN = 4096;

static struct memory_layout memory = {.radius = 4 << 20};

static void fill_buffer(enum buffer buffer, size_t element_size)
{
    struct interval interval = get_buffer_interval(&memory, buffer);
    size_t size = interval.end - interval.start;
    unsigned char *contents = malloc(size);

    EXPECT(contents);
    for (size_t offset = 0; offset < size; offset += element_size) {
        uint64_t value = read_element(&(struct launch){.memory = &memory}, interval.start + offset);
        for (size_t index = 0; index < element_size; index++)
            contents[offset + index] = value >> 8 * index;
    }
    CHECK(cuMemcpyHtoD(interval.start, contents, size));
    free(contents);
}

static void allocate_buffers(void)
{
    for (unsigned buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        CUdeviceptr start;
        CHECK(cuMemAlloc(&start, 2 * memory.radius));
        memory.centers[buffer] = start + memory.radius;
    }
    fill_buffer(BUFFER_INDEXES, sizeof(int));
    fill_buffer(BUFFER_TABLE, sizeof(uint64_t));
}

/* The buffers are adjacent, so a pointer that has moved far from a center can be in another one. */
static bool is_valid_access(struct observed_access access)
{
    enum buffer buffer = find_buffer(&memory, access.address);
    Dl_info symbol;

    if (access.flags & ACCESS_LEAVES_ALLOCATION)
        return false;
    if (buffer == BUFFER_COUNT)
        return dladdr((void *)access.address, &symbol) && symbol.dli_sname;
    bool is_read_only = buffer == BUFFER_INDEXES || buffer == BUFFER_TABLE;
    return !(is_read_only && access.flags & ACCESS_IS_WRITE) &&
           access.address + BUFFER_MARGIN - memory.centers[buffer] + memory.radius / 2 <
               memory.radius;
}

/* Runs the launch on the host. Returns false unless it is short, defined and within the buffers. */
static bool is_valid_launch(host_kernel *kernel, const struct launch *launch)
{
    uint64_t block_size = get_volume(launch->block);
    uint64_t access_count = 0;

    if (launch->has_extreme_indexes ||
        get_volume(launch->grid) > MAX_THREADS_PER_LAUNCH / block_size)
        return false;
    for (uint64_t index = 0; index < get_volume(launch->grid) * block_size; index++) {
        struct thread_trace trace =
            run_thread(kernel, launch, get_coordinates(launch->grid, index / block_size),
                       get_coordinates(launch->block, index % block_size), SHORT_ITERATION_LIMIT);
        access_count += trace.access_count;
        if (trace.status != THREAD_FINISHED || access_count > MAX_ACCESSES_PER_LAUNCH)
            return false;
        for (size_t access_index = 0; access_index < trace.access_count; access_index++) {
            if (!is_valid_access(trace.accesses[access_index]))
                return false;
        }
    }
    return true;
}

/* Returns false if the block needs more registers than a multiprocessor has. */
static bool launch_kernel(CUkernel kernel, struct launch *launch)
{
    size_t size = sizeof launch->arguments;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &launch->arguments,
                     CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    CUresult result = cuLaunchKernel((CUfunction)kernel, launch->grid.x, launch->grid.y,
                                     launch->grid.z, launch->block.x, launch->block.y,
                                     launch->block.z, 0, nullptr, nullptr, extra);
    if (result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
        return false;
    CHECK(result);
    return true;
}

static void check_kernel(CUlibrary library, const struct generated_kernel *kernel,
                         const struct kernel_summary *summary)
{
    uint64_t random_state = kernel->seed;
    CUkernel handle;

    CHECK(cuLibraryGetKernel(&handle, library, kernel->name));
    for (unsigned attempt = 0; attempt < ATTEMPTS_PER_KERNEL; attempt++) {
        struct launch launch = create_launch(&random_state, &memory, attempt % 2 * 20);
        if (!is_valid_launch(kernel->host_code, &launch))
            continue;
        start_trace(library);
        if (!launch_kernel(handle, &launch))
            continue;
        struct traced_launch traced = {library, kernel->name, summary, get_launch_values(&launch)};
        size_t access_count;
        if (!check_trace(&traced, &access_count)) {
            describe_arguments(&launch.arguments);
            return;
        }
        /* Every thread stores its result. */
        EXPECT(access_count >= get_volume(launch.grid) * get_volume(launch.block));
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: check_on_gpu DIRECTORY\n", stderr);
        return EXIT_MISUSED;
    }
    CUcontext context;
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    allocate_buffers();

    struct generated_module module = open_generated_module(argv[1]);
    CUlibrary library = load_traced_library(module.image);
    struct generated_kernel kernel;
    for (size_t index = 0; get_generated_kernel(&module, index, &kernel); index++) {
        struct kernel_summary *summary = analyze_kernel(module.image.module, kernel.name);
        if (summary)
            check_kernel(library, &kernel, summary);
        free(summary);
    }
    free_ptx_image(module.image);
    return report_totals() ? EXIT_SUCCESS : EXIT_FAILURE;
}
