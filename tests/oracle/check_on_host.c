/* Checks the summaries of generated kernels against the accesses of their host code. */
#include "generated_module.h"
#include "harness/check.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

constexpr unsigned LAUNCHES_PER_KERNEL = 200;
constexpr unsigned LONG_ITERATION_LIMIT = 100000;
constexpr uint64_t MAX_THREADS_PER_LAUNCH = 128;

/* The buffers exist only as addresses. Each can hold any 32-bit index of the widest element. */
static struct memory_layout memory = {.radius = 1ULL << 37};

static struct interval find_allocation(uint64_t address)
{
    return get_buffer_interval(&memory, find_buffer(&memory, address));
}

static struct interval find_symbol(void *host_library, const struct summary_access *access)
{
    uint64_t address = (uint64_t)dlsym(host_library, access->symbol);
    EXPECT_EQUAL(access->base == BASE_MANAGED_SYMBOL,
                 address == (uint64_t)dlsym(host_library, "managed_symbol"));
    return (struct interval){address, address ? address + SYMBOL_LENGTH * sizeof(int) : 0};
}

/* Prefers the two ends, where most expressions have their extremes. */
static unsigned sample_coordinate(uint64_t *random_state, unsigned extent)
{
    uint64_t bits = draw_random(random_state);
    const unsigned candidates[] = {0, extent - 1, (bits >> 8) % 40 % extent, (bits >> 8) % extent};
    return candidates[bits % COUNT_OF(candidates)];
}

static struct dimensions sample_coordinates(uint64_t *random_state, struct dimensions extent)
{
    struct dimensions coordinates;
    coordinates.x = sample_coordinate(random_state, extent.x);
    coordinates.y = sample_coordinate(random_state, extent.y);
    coordinates.z = sample_coordinate(random_state, extent.z);
    return coordinates;
}

/* Runs every thread of a small launch, and a sample of the threads of a large one. */
static bool check_launch(host_kernel *kernel, const struct launch *launch,
                         const struct prediction *prediction, uint64_t *random_state)
{
    uint64_t block_size = get_volume(launch->block);
    bool is_small = get_volume(launch->grid) <= MAX_THREADS_PER_LAUNCH / block_size;
    uint64_t count = is_small ? get_volume(launch->grid) * block_size : MAX_THREADS_PER_LAUNCH / 2;

    for (uint64_t index = 0; index < count; index++) {
        struct dimensions block = is_small ? get_coordinates(launch->grid, index / block_size)
                                           : sample_coordinates(random_state, launch->grid);
        struct dimensions thread = is_small ? get_coordinates(launch->block, index % block_size)
                                            : sample_coordinates(random_state, launch->block);
        struct thread_trace trace =
            run_thread(kernel, launch, block, thread, SHORT_ITERATION_LIMIT);
        /* The compiler assumes that every loop ends without overflow. If one does not, the PTX
         * need not make even its first accesses. */
        if (trace.status == THREAD_TIMED_OUT &&
            !predicts_accesses(prediction, trace.accesses, trace.access_count)) {
            trace = run_thread(kernel, launch, block, thread, LONG_ITERATION_LIMIT);
            if (trace.status != THREAD_FINISHED)
                return true;
        }
        if (trace.status == THREAD_UNDEFINED ||
            check_accesses(prediction, trace.accesses, trace.access_count))
            continue;
        fprintf(stderr, "  in block (%u, %u, %u), thread (%u, %u, %u)\n", block.x, block.y, block.z,
                thread.x, thread.y, thread.z);
        describe_arguments(&launch->arguments);
        return false;
    }
    return true;
}

static void check_kernel(const struct generated_kernel *kernel,
                         const struct kernel_summary *summary, const struct address_space *space)
{
    static const unsigned extreme_percents[] = {0, 0, 15, 30, 70};
    uint64_t random_state = kernel->seed;

    EXPECT_EQUAL(summary->argument_size, sizeof(struct arguments));
    for (unsigned index = 0; index < LAUNCHES_PER_KERNEL; index++) {
        struct launch launch = create_launch(&random_state, &memory,
                                             extreme_percents[index % COUNT_OF(extreme_percents)]);
        struct launch_values values = get_launch_values(&launch);
        struct prediction prediction;
        predict_launch(&prediction, kernel->name, summary, &values, space);
        if (!check_launch(kernel->host_code, &launch, &prediction, &random_state))
            return;
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: check_on_host DIRECTORY\n", stderr);
        return EXIT_MISUSED;
    }
    /* The low halves are just below a carry into bit 32. */
    for (unsigned buffer = 0; buffer < BUFFER_COUNT; buffer++)
        memory.centers[buffer] = ((0x10ULL + buffer) << 40) + 0x57fffff000;

    struct generated_module module = open_generated_module(argv[1]);
    struct address_space space = {find_allocation,
                                  find_symbol,
                                  module.host_library,
                                  {get_buffer_interval(&memory, BUFFER_SPLIT).start,
                                   get_buffer_interval(&memory, BUFFER_DISTANT).end}};
    struct generated_kernel kernel;
    for (size_t index = 0; get_generated_kernel(&module, index, &kernel); index++) {
        struct kernel_summary *summary = analyze_kernel(module.image.module, kernel.name);
        if (summary)
            check_kernel(&kernel, summary, &space);
        free(summary);
    }
    free_ptx_image(module.image);
    return report_totals() ? EXIT_SUCCESS : EXIT_FAILURE;
}
