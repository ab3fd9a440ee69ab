/* What only the host back end has: its radix sort, and its worker threads.
 *
 * usage: host_backend SCENARIO */
#include "expect.h"

#include <dirent.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 100003 };

static uint64_t keys[N], expected_keys[N], values[N], expected_values[N];

/* Random bits, which as floats include NaNs. `mask` makes some digits the same in every key. */
static void fill_keys(slip_type type, uint64_t mask)
{
    uint64_t state = type.kind;

    for (int i = 0; i < N; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        keys[i] = (state ^ state >> 29) & mask;
        values[i] = i * UINT64_C(0x100000001);
    }
    for (int i = 0; type.kind == SLIP_F32 && i < N; i += 7)
        memcpy((char *)keys + i * sizeof(float), &(float){i % 2 ? 0.0f : -0.0f}, sizeof(float));
    for (int i = 0; type.kind == SLIP_F64 && i < N; i += 7)
        memcpy(keys + i, &(double){i % 2 ? 0.0 : -0.0}, sizeof(double));
    memcpy(expected_keys, keys, sizeof keys);
    memcpy(expected_values, values, sizeof values);
}

/* The same order as SLIP_LESS, in a form that takes the merge sort. */
static slip_op get_merge_comparator(slip_kind kind)
{
    if (kind == SLIP_F32 || kind == SLIP_F64)
        return SLIP_OP("(isnan(x) || isnan(y)) && signbit(x) != signbit(y) ? signbit(x) :"
                       "isnan(x) ? signbit(x) && !isnan(y) : isnan(y) ? !signbit(y) : x < y");
    return SLIP_OP("!(x >= y)");
}

static void unify_nan_payloads(slip_kind kind)
{
    for (int i = 0; i < N; i++) {
        float *narrow = (float *)expected_keys + i;
        double *wide = (double *)expected_keys + i;

        if (kind == SLIP_F32 && isnan(*narrow))
            *narrow = signbit(*narrow) ? -NAN : NAN;
        if (kind == SLIP_F64 && isnan(*wide))
            *wide = signbit(*wide) ? -NAN : NAN;
    }
    memcpy(keys, expected_keys, sizeof keys);
}

static void check_radix_sort(slip_exec exec, slip_kind kind, slip_kind value_kind, uint64_t mask,
                             bool descending)
{
    slip_type type = slip_scalar(kind), value_type = slip_scalar(value_kind);
    int64_t first = descending ? N - 1 : 0, stride = descending ? -1 : 1;

    fill_keys(type, mask);
    unify_nan_payloads(kind);
    OK(slip_sort_by_key(exec, slip_array(type, keys, N), slip_array(value_type, values, N),
                        descending ? SLIP_GREATER : SLIP_LESS));
    /* A stable descending sort is a stable ascending one of the reversed range. */
    OK(slip_sort_by_key(
        slip_host(), slip_strided(type, (char *)expected_keys + first * type.size, N, stride),
        slip_strided(value_type, (char *)expected_values + first * value_type.size, N, stride),
        get_merge_comparator(kind)));
    EXPECT(memcmp(keys, expected_keys, sizeof keys) == 0);
    EXPECT(memcmp(values, expected_values, sizeof values) == 0);
}

static void radix_sorts_every_type(void)
{
    for (slip_kind kind = SLIP_I8; kind <= SLIP_F64; kind++) {
        check_radix_sort(slip_host(), kind, SLIP_U32, UINT64_MAX, false);
        check_radix_sort(slip_host_parallel(4), kind, SLIP_U64, 0xffff00ffffff00ff, true);
    }
}

static void sums_repeat_exactly(void)
{
    static float terms[N], first_sums[N], sums[N];
    slip_range in = SLIP_ARRAY(terms, N);
    float first_total, total;
    bool is_same;

    OK(slip_tabulate(slip_host(), in, SLIP_OP("sin(x * 0.37) * (x % 1000)")));
    OK(slip_reduce(slip_host_parallel(1), in, SLIP_PLUS, SLIP_INTO(&first_total)));
    OK(slip_inclusive_scan(slip_host_parallel(1), in, SLIP_ARRAY(first_sums, N), SLIP_PLUS));
    for (int run = 0; run < 200; run++) {
        slip_exec exec = slip_host_parallel(run % 9);

        OK(slip_reduce(exec, in, SLIP_PLUS, SLIP_INTO(&total)));
        OK(slip_inclusive_scan(exec, in, SLIP_ARRAY(sums, N), SLIP_PLUS));
        OK(slip_equal(exec, SLIP_ARRAY(sums, N), SLIP_ARRAY(first_sums, N), SLIP_EQUAL_TO,
                      &is_same));
        EXPECT(total == first_total && is_same);
    }

    /* The serial policy adds from left to right. */
    float expected = 0;

    for (int i = 0; i < N; i++)
        expected += terms[i];
    OK(slip_reduce(slip_host(), in, SLIP_PLUS, SLIP_INTO(&total)));
    EXPECT(total == expected && total != first_total);
}

static void finds_the_first_of_many(void)
{
    slip_range numbers = slip_counting(SLIP_VALUE(0), SLIP_VALUE(1), 20000000);
    int64_t index;

    for (int first = 0; first < 15000000; first = first * 3 + 1) {
        OK(slip_find_if(slip_host_parallel(4), numbers,
                        SLIP_OP("x == first || x > first + 300000", first), &index));
        EXPECT(index == first);
    }
}

/* Tasks would race in place. They would also test each element twice, which a test can see. */
static void selects_in_place_serially(void)
{
    int test_count = 0, *counter = &test_count;
    int64_t count;

    OK(slip_sequence(slip_host(), SLIP_ARRAY(keys, N), SLIP_VALUE(0), SLIP_VALUE(1)));
    OK(slip_remove_if(slip_host_parallel(4), SLIP_ARRAY(keys, N),
                      SLIP_OP("__sync_fetch_and_add(counter, 1), x % 2", counter), &count));
    EXPECT(test_count == N && count == N / 2 + 1);
    for (int64_t i = 0; i < count; i++)
        EXPECT(keys[i] == (uint64_t)(2 * i));
}

static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;

    EXPECT(tasks);
    for (const struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* Each half of the range waits for the other to start, so this returns only if two threads run. */
static void meet_across_threads(void)
{
    int flags[2] = {0}, *started = flags;

    OK(slip_for_each(
        slip_host_parallel(2), slip_counting(SLIP_VALUE(0), SLIP_VALUE(1), N),
        SLIP_OP("x % 100002 || ({"
                "    __atomic_store_n(started + (x > 0), 1, __ATOMIC_RELAXED);"
                "    while (!__atomic_load_n(started + !x, __ATOMIC_RELAXED)) continue;"
                "    0;"
                "})",
                started)));
}

static void manages_its_workers(void)
{
    sigset_t signals;
    int status;

    OK(slip_fill(slip_host(), SLIP_ARRAY(keys, N), SLIP_VALUE(1)));
    EXPECT(count_threads() == 1);
    meet_across_threads();
    EXPECT(count_threads() == 2);

    /* A worker that accepted this signal would end the process. */
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    EXPECT(pthread_sigmask(SIG_BLOCK, &signals, NULL) == 0 && kill(getpid(), SIGUSR1) == 0);
    meet_across_threads();
    EXPECT(sigwaitinfo(&signals, NULL) == SIGUSR1);

    pid_t child = fork();

    if (child == 0) {
        alarm(60);
        meet_across_threads();
        _Exit(EXIT_SUCCESS);
    }
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(manages_its_workers), SCENARIO(radix_sorts_every_type),
        SCENARIO(sums_repeat_exactly), SCENARIO(finds_the_first_of_many),
        SCENARIO(selects_in_place_serially)};

    EXPECT(argc == 2);
    run_scenario(scenarios, COUNT_OF(scenarios), argv[1]);
}
