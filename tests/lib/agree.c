/* Checks that every case gives the same bytes as Thrust, guard bytes and results included. On the
 * device, the reference is Thrust's CUDA system where that is built, and its host system elsewhere.
 *
 * usage: agree POLICY LONGEST TYPE... */
#include "gpu.h"
#include "inputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* Around the edges of tiles, of bands of 32 tiles, and of the changes in shape and in sort. */
static const int64_t lengths[] = {
    0,    1,     2,     9,     33,    255,   511,    512,    513,    1023,   1024,
    1025, 1793,  2047,  2048,  2049,  2817,  3839,   3840,   3841,   4097,   7681,
    8192, 15361, 16384, 30001, 65536, 67585, 131071, 262145, 270336, 540671, 2000003};

/* Past this, only merges change their ways. */
enum { LONGEST_FOR_ALL = 1000000 };

static slip_exec exec;
static int64_t longest;
static char **type_names;
static _Atomic int trials, trials_against_cuda, failures;

struct outcome {
    char *block;
    struct results results;
};

static struct outcome start(const struct inputs *inputs)
{
    struct outcome outcome = {.block = malloc(inputs->size)};

    EXPECT(outcome.block);
    memcpy(outcome.block, inputs->block, inputs->size);
    return outcome;
}

static void copy_block(void *to, const void *from, size_t size)
{
    CUDA(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, cudaStreamPerThread));
    CUDA(cudaStreamSynchronize(cudaStreamPerThread));
}

static bool run_ours(const char *name, struct operands *operands)
{
    OK(run_case(case_named(name), exec, operands));
    return true;
}

static bool run_at(void *device, const struct inputs *inputs, struct outcome *outcome,
                   const char *name, bool (*run)(const char *, struct operands *))
{
    struct operands operands =
        moved_to(inputs, device ? device : outcome->block, &outcome->results);

    if (device)
        copy_block(device, inputs->block, inputs->size);
    if (!run(name, &operands))
        return false;
    if (device)
        copy_block(outcome->block, device, inputs->size);
    return true;
}

static int by_bytes(const void *x, const void *y, void *size)
{
    return memcmp(x, y, *(size_t *)size);
}

static void unify_nans(void *buffer, slip_kind kind, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        if (kind == SLIP_F32 && isnan(((float *)buffer)[i]))
            ((float *)buffer)[i] = NAN;
        if (kind == SLIP_F64 && isnan(((double *)buffer)[i]))
            ((double *)buffer)[i] = NAN;
    }
}

/* Removes the differences that Thrust's contract allows. */
static void normalise(const struct recipe *recipe, const struct inputs *inputs,
                      struct outcome *outcome)
{
    struct operands o = moved_to(inputs, outcome->block, &outcome->results);
    unsigned traits = recipe->which->traits;
    size_t size = o.type.size;
    int64_t count = o.results->positions[0];

    if (traits & (SHRINKS | UNSTABLE) && (count < 0 || count > o.n))
        return;
    if (traits & SHRINKS) {
        memset((char *)o.buffer[A] + count * size, 0, (o.n - count) * size);
        memset((char *)o.buffer[A_VALUES] + count * size, 0, (o.n - count) * size);
    }
    if (traits & UNSTABLE) {
        qsort_r(o.buffer[A], count, size, by_bytes, &size);
        qsort_r((char *)o.buffer[A] + count * size, o.n - count, size, by_bytes, &size);
    }
    if (recipe->spread == SPECIAL_VALUES && !(traits & RADIX)) {
        unify_nans(o.buffer[A], o.type.kind, o.n);
        unify_nans(o.buffer[OUT], o.type.kind, o.n);
        unify_nans(o.buffer[OUT2], o.type.kind, o.n);
        unify_nans(o.results->value, o.type.kind, 1);
    }
}

static void describe_difference(const struct inputs *inputs, const struct outcome *ours,
                                const struct outcome *theirs)
{
    size_t at = 0;
    enum buffer k = MAP;

    while (at < inputs->size && ours->block[at] == theirs->block[at])
        at++;
    if (at == inputs->size) {
        printf("results differ; positions %" PRId64 " and %" PRId64 "\n",
               ours->results.positions[0], theirs->results.positions[0]);
        return;
    }
    while (k > A && inputs->block + at < (char *)inputs->operands.buffer[k])
        k--;
    printf("buffer %d differs at byte %td\n", k,
           inputs->block + at - (char *)inputs->operands.buffer[k]);
}

static bool agrees(const struct recipe *recipe, const char *type_name, void *device)
{
    const char *name = recipe->which->name;
    struct inputs inputs = make_inputs(recipe);
    struct outcome ours = start(&inputs), theirs = start(&inputs);

    run_at(device, &inputs, &ours, name, run_ours);
    if (device && run_at(device, &inputs, &theirs, name, thrust_on_device))
        trials_against_cuda++;
    else
        EXPECT(run_at(NULL, &inputs, &theirs, name, thrust_on_host));
    trials++;
    normalise(recipe, &inputs, &ours);
    normalise(recipe, &inputs, &theirs);

    bool is_same = memcmp(ours.block, theirs.block, inputs.size) == 0 &&
                   same_results(&ours.results, &theirs.results);

    if (!is_same) {
        flockfile(stdout);
        printf("%s %s n=%" PRId64 " m=%" PRId64 " spread=%d unaligned=%d: ", name, type_name,
               inputs.operands.n, inputs.operands.m, recipe->spread, recipe->is_unaligned);
        describe_difference(&inputs, &ours, &theirs);
        funlockfile(stdout);
    }
    free(inputs.block);
    free(ours.block);
    free(theirs.block);
    return is_same;
}

static bool takes_special_values(unsigned traits, slip_type type)
{
    if (traits & RADIX)
        return exec.on_device && type.kind == SLIP_F32;
    return !(traits & (SORTED | ORDERS));
}

static bool merges(const struct test_case *which)
{
    return which->traits & TWO_SIDES || strstr(which->name, "by_expression");
}

static void *device_block(void)
{
    static _Thread_local void *block;

    if (exec.on_device && !block)
        block = on_device(BUFFER_COUNT * (sizeof(record) * longest + 1024));
    return block;
}

/* Spreads and alignments rotate, so that each meets each length in some case or type. */
static void check_case(int job)
{
    const char *type_name = type_names[job / case_count];
    struct recipe recipe = {&cases[job % case_count], .type = type_named(type_name)};

    if (recipe.which->traits & SCALAR && recipe.type.kind == SLIP_STRUCTURE)
        return;
    for (size_t k = 0; k < COUNT_OF(lengths) && lengths[k] <= longest; k++) {
        size_t turn = k + job % case_count + recipe.type.kind;

        recipe.n = lengths[k];
        recipe.seed = turn * 1000003 + k;
        recipe.spread = turn % SPREAD_COUNT;
        recipe.is_unaligned = turn % 3 == 0;
        if (recipe.n > LONGEST_FOR_ALL && !merges(recipe.which))
            return;
        if (recipe.spread == SPECIAL_VALUES &&
            !takes_special_values(recipe.which->traits, recipe.type))
            recipe.spread = MANY_VALUES;
        if (!agrees(&recipe, type_name, device_block())) {
            failures++;
            return;
        }
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc > 3);
    exec = policy_named(argv[1]);
    longest = strtoll(argv[2], NULL, 10);
    type_names = argv + 3;
    in_parallel((int)sysconf(_SC_NPROCESSORS_ONLN), (argc - 3) * case_count, check_case);
    printf("%d trials, %d of them against Thrust's CUDA system; %d cases differ\n", trials,
           trials_against_cuda, failures);
    return failures > 0 || trials == 0;
}
