/* What a caller sees on either back end, beyond agreeing with Thrust.
 *
 * usage: usage POLICY SCENARIO */
#include "gpu.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

SLIP_STRUCT(item, {
    double weight;
    char tag;
});
SLIP_STRUCT(tally, { int64_t sum, unused[4], latest; });
SLIP_STRUCT(slab, {
    int key;
    unsigned char payload[252];
});

static slip_exec exec;

/* Zeroed memory that both the test and the back end can reach. It lasts for the process. */
static void *shared(const void *contents, size_t size)
{
    static _Alignas(16) char pageable[4 << 20];
    static _Atomic size_t used;
    size_t start = atomic_fetch_add(&used, (size + 15) / 16 * 16);

    EXPECT(start + size <= sizeof pageable);

    void *memory = exec.on_device ? pinned(size) : pageable + start;

    return contents ? memcpy(memory, contents, size) : memset(memory, 0, size);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types */
#define LIST(type, ...) ((type *)shared((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))
#define ZEROS(type, count) ((type *)shared(NULL, sizeof(type) * (count)))
/* NOLINTEND(bugprone-macro-parentheses) */

static void computed_ranges(void)
{
    int *out = ZEROS(int, 4), scale = 10;
    slip_range to = SLIP_ARRAY(out, 4), down = slip_counting(SLIP_VALUE(9), SLIP_VALUE(-2), 6);
    slip_range halves = slip_transformed(slip_scalar(SLIP_F64), &down, SLIP_OP("x / 2.0"));
    slip_range tail = slip_slice(halves, 1, 5);
    slip_range scaled = slip_transformed(slip_scalar(SLIP_I32), &tail, SLIP_OP("x * scale", scale));

    OK(slip_copy_n(exec, down, 4, to));
    HOLDS(out, int, 9, 7, 5, 3);
    OK(slip_copy(exec, slip_slice(scaled, 1, 4), to));
    HOLDS(out, int, 25, 15, 5, -5);
    OK(slip_inclusive_scan(exec, slip_constant(SLIP_VALUE(3), 4), to, SLIP_PLUS));
    HOLDS(out, int, 3, 6, 9, 12);
}

static void strided_ranges(void)
{
    enum { N = 150000 };
    int *pairs = ZEROS(int, 2 * (size_t)N), *few = LIST(int, 1, 2, 3, 4, 5, 6), sum;
    slip_range keys = SLIP_STRIDED(pairs, N, 2), values = SLIP_STRIDED(pairs + 1, N, 2);

    OK(slip_reduce(exec, SLIP_STRIDED(few + 1, 3, 2), SLIP_PLUS, SLIP_INTO(&sum)));
    EXPECT(sum == 12);
    OK(slip_sort(exec, SLIP_STRIDED(few + 5, 3, -2), SLIP_LESS));
    HOLDS(few, int, 1, 6, 3, 4, 5, 2);

    OK(slip_sequence(exec, keys, SLIP_VALUE(N - 1), SLIP_VALUE(-1)));
    OK(slip_sequence(exec, values, SLIP_VALUE(0), SLIP_VALUE(1)));
    OK(slip_sort_by_key(exec, keys, values, SLIP_LESS));
    for (int64_t i = 0; i < N; i++)
        EXPECT(pairs[2 * i] == i && pairs[2 * i + 1] == N - 1 - i);
}

static void captures(void)
{
    int *out = ZEROS(int, 3);
    const short *table = LIST(short, 10, 20, 30);
    slip_range indexes = slip_counting(SLIP_VALUE(0), SLIP_VALUE(1), 3);
    char text[] = "x + a";

    for (int a = 1; a <= 2; a++) {
        OK(slip_for_each(exec, indexes, SLIP_OP("out[2 - x] = table[x] + a", out, table, a)));
        HOLDS(out, int, 30 + a, 20 + a, 10 + a);
    }

    /* Names that the library's own code uses too. */
    int a = 1, i = 2, n = 3, in = 4, it = 5, op = 6, sum = 7;
    double result = 0.5;

    OK(slip_tabulate(exec, SLIP_ARRAY(out, 3),
                     SLIP_OP("(a + i + n + in + it + op + sum) * result + x", a, i, n, in, it, op,
                             sum, result)));
    HOLDS(out, int, 14, 15, 16);

    OK(slip_transform(exec, indexes, SLIP_ARRAY(out, 3), SLIP_OP(text, a)));
    text[2] = '-';
    OK(slip_transform(exec, indexes, SLIP_ARRAY(out, 3), SLIP_OP(text, a)));
    HOLDS(out, int, -1, 0, 1);
}

static void long_expression(void)
{
    enum { TERMS = 300 };
    char text[TERMS * 10 + 2];
    int *out = ZEROS(int, 1);

    for (size_t i = 0; i < TERMS; i++)
        snprintf(text + 10 * i, 12, "1    +    0");
    OK(slip_generate(exec, SLIP_INTO(out), SLIP_OP(text)));
    EXPECT(*out == TERMS);
}

static void mixed_types(void)
{
    uint8_t *bytes = LIST(uint8_t, 200, 100, 250);
    int16_t *shorts = LIST(int16_t, -3, 2, 7);
    double *out = ZEROS(double, 3);
    uint32_t wide;
    int64_t at;

    OK(slip_reduce(exec, SLIP_ARRAY(bytes, 3), SLIP_PLUS, SLIP_INTO(&wide)));
    EXPECT(wide == 550);
    OK(slip_exclusive_scan(exec, SLIP_ARRAY(bytes, 3), SLIP_ARRAY(out, 3), SLIP_VALUE(0.5),
                           SLIP_PLUS));
    EXPECT(out[0] == 0.5 && out[1] == 200.5 && out[2] == 300.5);
    OK(slip_transform2(exec, SLIP_ARRAY(bytes, 3), SLIP_ARRAY(shorts, 3), SLIP_ARRAY(out, 3),
                       SLIP_OP("sqrt(x * 1.0) * fabs(y * 1.0f)")));
    EXPECT(out[1] == 20);
    OK(slip_lower_bound(exec, SLIP_ARRAY(shorts, 3), SLIP_VALUE(2.5), SLIP_LESS, &at));
    EXPECT(at == 2);
    OK(slip_find(exec, SLIP_ARRAY(shorts, 3), SLIP_VALUE(2.5), &at));
    EXPECT(at == 3);
}

static void structs(void)
{
    item *items = LIST(item, {2.5, 'a'}, {-1, 'b'}, {2.5, 'c'}), heaviest;
    slip_range range = slip_array(SLIP_TYPE(item), items, 3);
    int64_t at;

    OK(slip_stable_sort(exec, range, SLIP_OP("x.weight < y.weight")));
    EXPECT(items[0].tag == 'b' && items[1].tag == 'a' && items[2].tag == 'c');
    OK(slip_lower_bound(exec, range, SLIP_VALUE(0.0), SLIP_OP("x.weight < y"), &at));
    EXPECT(at == 1);
    OK(slip_for_each(exec, range, SLIP_OP("x.weight *= x.tag")));
    OK(slip_reduce(exec, range, SLIP_OP("x.weight < y.weight ? y : x"),
                   slip_into(SLIP_TYPE(item), &heaviest)));
    EXPECT(heaviest.tag == 'c' && heaviest.weight == 2.5 * 'c');
    OK(slip_tabulate(exec, range, SLIP_OP("(x) ? ( struct item ) {.tag = x} : (item){0.5, '('}")));
    EXPECT(items[0].weight == 0.5 && items[0].tag == '(' && !items[2].weight && items[2].tag == 2);
}

static void largest_struct(void)
{
    enum { N = 1000 };
    slab *slabs = ZEROS(slab, N), last;
    slip_range range = slip_array(SLIP_TYPE(slab), slabs, N);
    int64_t largest, count;

    for (int i = 0; i < N; i++)
        slabs[i] = (slab){(N - 1 - i) / 2, .payload[251] = i % 2};
    OK(slip_stable_sort(exec, range, SLIP_OP("x.key < y.key")));
    OK(slip_max_element(exec, range, SLIP_OP("x.key < y.key"), &largest));
    EXPECT(largest == N - 2);
    OK(slip_get_value(exec, range, N - 1, slip_into(SLIP_TYPE(slab), &last)));
    EXPECT(last.key == N / 2 - 1 && last.payload[251] == 1);
    OK(slip_unique(exec, range, SLIP_OP("x.key == y.key"), &count));
    EXPECT(count == N / 2 && slabs[count - 1].key == count - 1 && !slabs[count - 1].payload[251]);
}

static void large_sums(void)
{
    enum { N = 20000 };
    tally *tallies = ZEROS(tally, N);
    slip_range range = slip_array(SLIP_TYPE(tally), tallies, N);

    OK(slip_tabulate(exec, range, SLIP_OP("(tally){.sum = 2, .latest = x}")));
    OK(slip_inclusive_scan(exec, range, range,
                           SLIP_OP("(tally){.sum = x.sum + y.sum, .latest = y.latest}")));
    for (int64_t i = 0; i < N; i++)
        EXPECT(tallies[i].sum == 2 * (i + 1) && tallies[i].latest == i);
}

static void initial_value(void)
{
    int *numbers = LIST(int, 4, 9, 2), *result = LIST(int, 12345);

    OK(slip_reduce_init(exec, SLIP_ARRAY(numbers, 3), SLIP_VALUE(10), SLIP_MULTIPLIES,
                        SLIP_INTO(result)));
    EXPECT(*result == 720);
    OK(slip_reduce(exec, SLIP_ARRAY(numbers, 3), SLIP_MINIMUM, SLIP_INTO(result)));
    EXPECT(*result == 2);
    OK(slip_reduce_init(exec, SLIP_ARRAY((int *)NULL, 0), SLIP_VALUE(10), SLIP_MULTIPLIES,
                        SLIP_INTO(result)));
    EXPECT(*result == 10);
    if (!exec.on_device)
        return;
    OK(slip_reduce_init(exec, SLIP_ARRAY(numbers, 1), SLIP_VALUE(10), SLIP_OP("x + y * warpSize"),
                        SLIP_INTO(result)));
    EXPECT(*result == 10 + 4 * 32); /* so even the initial value was applied on the device */
}

static void sorts_nans_and_zeros(void)
{
    double *keys = LIST(double, 0.0, NAN, -0.0, 1, -NAN, -INFINITY, 0.0);
    int *order = LIST(int, 0, 1, 2, 3, 4, 5, 6);

    OK(slip_sort_by_key(exec, SLIP_ARRAY(keys, 7), SLIP_ARRAY(order, 7), SLIP_LESS));
    HOLDS(order, int, 4, 5, 0, 2, 6, 3, 1);
    OK(slip_sort_by_key(exec, SLIP_ARRAY(keys, 7), SLIP_ARRAY(order, 7), SLIP_GREATER));
    HOLDS(order, int, 1, 3, 0, 2, 6, 5, 4);
}

static void skips_bad_indexes(void)
{
    int *in = LIST(int, 10, 20, 30), *map = LIST(int, 2, -1, 3), *out = ZEROS(int, 4);

    OK(slip_gather(exec, SLIP_ARRAY(map, 3), SLIP_ARRAY(in, 3), SLIP_ARRAY(out, 3)));
    OK(slip_scatter(exec, SLIP_ARRAY(in, 3), SLIP_ARRAY(map, 3), SLIP_ARRAY(out, 3)));
    HOLDS(out, int, 30, 0, 10, 0);
}

static void exact_outputs(void)
{
    int *in = LIST(int, 1, 1, 2, 3, 3), *out = ZEROS(int, 5), *more = ZEROS(int, 5);
    slip_range from = SLIP_ARRAY(in, 5);
    slip_op is_odd = SLIP_OP("x % 2");
    int64_t count = -1;

    FAILS(SLIP_TOO_SHORT, "out has 3 elements, and needs 4",
          slip_copy_if(exec, from, SLIP_ARRAY(out, 3), is_odd, &count));
    FAILS(SLIP_TOO_SHORT, "out_false has 0",
          slip_partition_copy(exec, from, SLIP_ARRAY(out, 4), SLIP_ARRAY(more, 0), is_odd, &count));
    EXPECT(count == -1 && out[0] == 0);
    OK(slip_partition_copy(exec, from, SLIP_ARRAY(out, 4), SLIP_ARRAY(more, 1), is_odd, &count));
    EXPECT(count == 4 && out[3] == 3 && more[0] == 2);
    OK(slip_reduce_by_key(exec, from, from, SLIP_ARRAY(out, 3), SLIP_ARRAY(more, 3), SLIP_EQUAL_TO,
                          SLIP_PLUS, &count));
    HOLDS(more, int, 2, 2, 6, 0, 0);
    OK(slip_set_difference(exec, from, slip_slice(from, 1, 3), SLIP_ARRAY(out, 2), SLIP_LESS,
                           &count));
    EXPECT(count == 2 && out[0] == 1 && out[1] == 3);
    if (exec.on_device)
        FAILS(SLIP_TOO_SHORT, "needs 5",
              slip_copy_if(slip_nosync(exec), from, SLIP_ARRAY(out, 4), is_odd, &count));
}

static void bad_ranges(slip_range in, slip_range out)
{
    slip_range null = SLIP_ARRAY((int *)NULL, 3),
               counting = slip_counting(SLIP_VALUE(0), SLIP_VALUE(1), 3);
    slip_range loop = slip_transformed(in.type, &in, SLIP_IDENTITY);
    slip_range askew = slip_array(in.type, (char *)in.as.memory.data + 1, 2);

    loop.as.transformed.source = &loop;
    FAILS(SLIP_BAD_ARGUMENT, "slip_copy: in is a null pointer", slip_copy(exec, null, out));
    FAILS(SLIP_BAD_ARGUMENT, "null pointer", slip_sort_by_key(exec, out, null, SLIP_LESS));
    FAILS(SLIP_BAD_ARGUMENT, "the result is a null", slip_remove(exec, out, SLIP_VALUE(7), NULL));
    FAILS(SLIP_BAD_ARGUMENT, "misaligned", slip_reverse_copy(exec, askew, out));
    FAILS(SLIP_BAD_ARGUMENT, "computed range", slip_fill(exec, counting, SLIP_VALUE(1)));
    FAILS(SLIP_BAD_ARGUMENT, "slice outside", slip_shuffle(exec, slip_slice(out, 2, 2), 1));
    FAILS(SLIP_BAD_ARGUMENT, "negative", slip_fill_n(exec, out, -1, SLIP_VALUE(1)));
    FAILS(SLIP_BAD_ARGUMENT, "no valid type", slip_copy(exec, (slip_range){0}, out));
    FAILS(SLIP_BAD_ARGUMENT, "transformed more than", slip_copy(exec, loop, out));
    FAILS(SLIP_BAD_ARGUMENT, "no expression", slip_transform(exec, in, out, (slip_op){0}));
    FAILS(SLIP_TOO_SHORT, "needs 6", slip_merge(exec, in, in, out, SLIP_LESS));
    FAILS(SLIP_TOO_SHORT, "needs 4", slip_copy_n(exec, in, 4, out));
    FAILS(SLIP_TOO_SHORT, "right", slip_transform2(exec, in, slip_slice(in, 0, 2), out, SLIP_PLUS));
    FAILS(SLIP_TOO_SHORT, "none at index 3", slip_assign_value(exec, out, 3, SLIP_VALUE(1)));
}

static void bad_types(slip_range in, slip_range out)
{
    slip_range items = slip_array(SLIP_TYPE(item), ZEROS(item, 3), 3),
               reals = SLIP_ARRAY(ZEROS(float, 3), 3);
    slip_type lying = slip_struct("item", "{ double weight; }", sizeof(item), _Alignof(item));
    int64_t count;

    FAILS(SLIP_TYPE_MISMATCH, "item does not match int32_t", slip_copy(exec, items, out));
    FAILS(SLIP_TYPE_MISMATCH, "float", slip_swap_ranges(exec, out, reals));
    FAILS(SLIP_TYPE_MISMATCH, "integers", slip_gather(exec, reals, in, out));
    FAILS(SLIP_TYPE_MISMATCH, "no == for structs", slip_count(exec, items, SLIP_VALUE(1), &count));
    FAILS(SLIP_TYPE_MISMATCH, "pointer", slip_fill(exec, out, SLIP_VALUE(&count)));
    FAILS(SLIP_TYPE_MISMATCH, "floating step",
          slip_sequence(exec, out, SLIP_VALUE(0), SLIP_VALUE(0.5)));
    FAILS(SLIP_COMPILE_ERROR, "missing", slip_transform(exec, in, out, SLIP_OP("x + missing")));
    FAILS(SLIP_COMPILE_ERROR, "expression", slip_sort(exec, out, SLIP_OP("x <")));
    FAILS(SLIP_COMPILE_ERROR, "unheard_of",
          slip_partition(exec, out, SLIP_OP("unheard_of(x)"), &count));
    FAILS(SLIP_COMPILE_ERROR, "another layout",
          slip_reverse(exec, slip_array(lying, items.as.memory.data, 3)));
}

static void bad_input(void)
{
    int *in = LIST(int, 1, 2, 3), *out = LIST(int, 9, 8, 7);

    errno = EDOM;
    FAILS(SLIP_COMPILE_ERROR, "", slip_generate(exec, SLIP_ARRAY(out, 3), SLIP_OP("$(reboot)")));
    EXPECT(errno == EDOM);
    bad_ranges(SLIP_ARRAY(in, 3), SLIP_ARRAY(out, 3));
    bad_types(SLIP_ARRAY(in, 3), SLIP_ARRAY(out, 3));
    HOLDS(out, int, 9, 8, 7);
}

static void *refuse(void *state, size_t size, void *stream)
{
    (void)stream;
    *(size_t *)state = size;
    return NULL;
}

static void never_called(void *state, void *memory, size_t size, void *stream)
{
    give_up("released %p, of %zu bytes, for %p on %p", memory, size, state, stream);
}

static void failing_allocator(void)
{
    int *numbers = LIST(int, 2, 1, 3);
    size_t asked = 0;
    slip_allocator allocator = {refuse, never_called, &asked};

    FAILS(SLIP_OUT_OF_MEMORY, "12 bytes",
          slip_shuffle(slip_with_allocator(exec, &allocator), SLIP_ARRAY(numbers, 3), 1));
    EXPECT(asked == 12);
    HOLDS(numbers, int, 2, 1, 3);
}

/* Every thread uses the same stream, and starts with the same uncompiled kernels. */
static void sort_and_sum(int thread)
{
    enum { N = 20000 };
    slip_exec common = exec.on_device ? slip_on(NULL) : exec;
    int *numbers = ZEROS(int, N);
    slip_range range = SLIP_ARRAY(numbers, N);
    int64_t sum;

    for (int round = 0; round < 10; round++) {
        OK(slip_sequence(common, range, SLIP_VALUE(thread + N - 1), SLIP_VALUE(-1)));
        OK(slip_sort(slip_nosync(common), range, SLIP_LESS));
        OK(slip_reduce(common, range, SLIP_PLUS, SLIP_INTO(&sum)));
        EXPECT(sum == (int64_t)N * (N - 1) / 2 + (int64_t)N * thread && numbers[0] == thread);
    }
    FAILS(SLIP_TOO_SHORT, thread % 2 ? "slip_fill_n" : "slip_copy_n",
          thread % 2 ? slip_fill_n(common, range, N + 1, SLIP_VALUE(0))
                     : slip_copy_n(common, range, N + 1, range));
}

static void threads(void)
{
    in_parallel(8, 8, sort_and_sum);
}

static void one_kernel(void)
{
    int *out = ZEROS(int, 2);

    OK(slip_tabulate(exec, SLIP_ARRAY(out, 2), SLIP_OP("x + 41")));
    HOLDS(out, int, 41, 42);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(computed_ranges),   SCENARIO(strided_ranges),
        SCENARIO(captures),          SCENARIO(long_expression),
        SCENARIO(mixed_types),       SCENARIO(structs),
        SCENARIO(largest_struct),    SCENARIO(large_sums),
        SCENARIO(initial_value),     SCENARIO(sorts_nans_and_zeros),
        SCENARIO(skips_bad_indexes), SCENARIO(exact_outputs),
        SCENARIO(bad_input),         SCENARIO(failing_allocator),
        SCENARIO(threads),           SCENARIO(one_kernel)};

    EXPECT(argc == 3);
    exec = policy_named(argv[1]);
    run_scenario(scenarios, COUNT_OF(scenarios), argv[2]);
}
