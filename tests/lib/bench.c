/* Times every case on int32_t beside Thrust and CUB, and checks that it agrees with Thrust.
 * Prints a row of medians in microseconds for each case and length; tests/lib/run sums them up.
 *
 * The driver carves small blocks from slabs. Thrust's temporaries cost far less while another small
 * block keeps a slab alive: "shared" lets the operands do that, and "own" pads them so they do not.
 *
 * usage: bench own|shared LENGTH[,LENGTH...] [CASE...] */
#include "gpu.h"
#include "large.h"

#include <inttypes.h>
#include <stdio.h>

enum side { OURS, THRUST, CUB, SIDE_COUNT };
enum {
    LONG_REPEATS = 7,
    SHORT_REPEATS = 51,
    MAX_REPEATS = 1001,
    QUEUED_CALLS = 50,
    SLAB = 2 << 20
};

struct bench {
    const struct test_case *which;
    struct large sides[2], pristine;
    void *storage;
    size_t storage_size;
};

static bool is_short(const struct bench *bench)
{
    return bench->pristine.length <= 1 << 24;
}

static int allocations;

cudaError_t __real_cudaMalloc(void **memory, size_t size);

cudaError_t __wrap_cudaMalloc(void **memory, size_t size)
{
    allocations++;
    return __real_cudaMalloc(memory, size);
}

static bool call(struct bench *bench, enum side side, bool waits)
{
    slip_exec exec = waits ? slip_on(NULL) : slip_nosync(slip_on(NULL));
    struct operands *operands = &bench->sides[side == THRUST].operands;

    if (side == THRUST)
        return thrust_on_device(bench->which->name, operands);
    if (side == OURS)
        OK(run_case(bench->which, exec, operands));
    else if (!cub_on_device(bench->which->name, operands, bench->storage, bench->storage_size))
        return false;
    else if (waits && !(bench->which->traits & RESULT))
        CUDA(cudaStreamSynchronize(NULL));
    return true;
}

/* A waiting call returns when its work is done. Queued calls share one wait at the end. */
static double time_once(struct bench *bench, enum side side, int queued)
{
    if (bench->which->traits & MUTATES)
        large_copy_inputs(&bench->sides[side == THRUST], &bench->pristine);
    CUDA(cudaDeviceSynchronize());

    double start = seconds_now();

    if (!queued && !call(bench, side, true))
        return 0;
    for (int i = 0; i < queued; i++)
        call(bench, side, false);
    if (queued)
        CUDA(cudaStreamSynchronize(NULL));
    return (seconds_now() - start) * 1e6 / (queued ? queued : 1);
}

static int by_value(const void *x, const void *y)
{
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

/* The sides take turns, so that drift hits them alike. Each timed call follows one of its own. */
static void time_sides(struct bench *bench, int repeats, int queued, double medians[SIDE_COUNT])
{
    double times[SIDE_COUNT][MAX_REPEATS] = {0};

    for (int i = 0; i < repeats; i++) {
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            if (queued && side == THRUST)
                continue;
            if (i == 0 || is_short(bench))
                time_once(bench, side, queued > 0);
            times[side][i] = time_once(bench, side, queued);
        }
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        qsort(times[side], repeats, sizeof(double), by_value);
        medians[side] = times[side][repeats / 2];
    }
}

/* Returns whether Thrust allocates. */
static bool check_agreement(struct bench *bench)
{
    large_fill(&bench->sides[0], bench->which);
    large_fill(&bench->sides[1], bench->which);
    large_copy_inputs(&bench->pristine, &bench->sides[0]);
    allocations = 0;
    EXPECT(call(bench, THRUST, true));

    bool allocates = allocations > 0;

    call(bench, OURS, true);
    if (!large_agree(&bench->sides[0], &bench->sides[1], bench->which))
        give_up("%s differs from Thrust", bench->which->name);
    return allocates;
}

static void measure_case(struct bench *bench, const struct test_case *which)
{
    double waited[SIDE_COUNT], queued[SIDE_COUNT] = {0};

    bench->which = which;

    bool allocates = check_agreement(bench);

    /* Where Thrust does not allocate, the sides are close, and only many repeats part them. */
    time_sides(bench,
               !is_short(bench) ? LONG_REPEATS
               : allocates      ? SHORT_REPEATS
                                : MAX_REPEATS,
               0, waited);
    if (waited[CUB] > 0 && is_short(bench) && !(which->traits & (MUTATES | RESULT)))
        time_sides(bench, SHORT_REPEATS, QUEUED_CALLS, queued);
    printf("%s %" PRId64 " %d %.2f %.2f %.2f %.2f %.2f\n", which->name, bench->pristine.length,
           allocates, waited[OURS], waited[THRUST], waited[CUB], queued[OURS], queued[CUB]);
    fflush(stdout);
}

static void measure_length(int64_t length, size_t padding, char **names)
{
    struct bench bench = {0};
    struct large *all[] = {&bench.sides[0], &bench.sides[1], &bench.pristine};

    bench.storage_size = 2 * length * sizeof(int32_t) + SLAB;
    bench.storage = on_device(bench.storage_size);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        large_allocate(all[i], type_named("i32"), length, padding);
    for (int k = 0; !*names && k < case_count; k++)
        measure_case(&bench, &cases[k]);
    while (*names)
        measure_case(&bench, case_named(*names++));
    for (size_t i = 0; i < COUNT_OF(all); i++)
        large_free(all[i]);
    CUDA(cudaFree(bench.storage));
}

int main(int argc, char **argv)
{
    struct cudaDeviceProp device;

    EXPECT(argc > 2 && (strcmp(argv[1], "own") == 0 || strcmp(argv[1], "shared") == 0));
    require_gpu();
    CUDA(cudaGetDeviceProperties(&device, 0));
    printf("# %s\n", device.name);
    printf("# case length thrust_allocates ours thrust cub ours_queued cub_queued\n");
    for (char *length = strtok(argv[2], ","); length; length = strtok(NULL, ","))
        measure_length(strtoll(length, NULL, 10), strcmp(argv[1], "own") == 0 ? SLAB : 0, argv + 3);
}
