/* Algorithms that fold a range into one value, a count or the position of an extreme. */
#include "steps.h"

/* With a second input, `multiply` makes each term. Without init, an empty range yields zero. */
static void reduce(struct call *call, const slip_range *in, const slip_range *right,
                   const slip_op *multiply, const slip_value *init, const slip_op *op,
                   const slip_range *result)
{
    const slip_type *type = init ? &init->type : &result->type;

    sl_run(sl_yield_value(call, result),
           &(struct job){
               REDUCE, in->length,
               .bindings = {streams_as("in", in, right ? NULL : type), streams("right", right),
                            holds("init", init, &result->type), sums_in(op, type),
                            applies("multiply", multiply, type, &in->type, type_if_any(right))},
               .code = {.compute = right ? "it.sum.value[0] = multiply(it.in, it.right);"
                                         : "it.sum.value[0] = it.in;",
                        .combine = COMBINE_VALUES,
                        .finish = init ? "result[0] = n > 0 ? op(init, total.value[0]) : init;"
                                       : "if (n > 0) result[0] = total.value[0];"},
               .sum = {type, .values = 1}});
}

slip_status slip_reduce(slip_exec exec, slip_range in, slip_op op, slip_range result)
{
    struct call *call = BEGIN("reduce");

    reduce(call, &in, NULL, NULL, NULL, &op, &result);
    return sl_end(call);
}

slip_status slip_reduce_init(slip_exec exec, slip_range in, slip_value init, slip_op op,
                             slip_range result)
{
    struct call *call = BEGIN("reduce");

    reduce(call, &in, NULL, NULL, &init, &op, &result);
    return sl_end(call);
}

slip_status slip_transform_reduce(slip_exec exec, slip_range in, slip_op unary_op, slip_value init,
                                  slip_op op, slip_range result)
{
    struct call *call = BEGIN("transform_reduce");
    slip_range terms = slip_transformed(init.type, &in, unary_op);

    reduce(call, &terms, NULL, NULL, &init, &op, &result);
    return sl_end(call);
}

slip_status slip_inner_product(slip_exec exec, slip_range left, slip_range right, slip_value init,
                               slip_op op, slip_op multiply, slip_range result)
{
    struct call *call = BEGIN("inner_product");

    reduce(call, &left, &right, &multiply, &init, &op, &result);
    return sl_end(call);
}

#define COUNTS(condition)                                                                          \
    (struct statements){.compute = "it.sum.index[0] = " condition ";",                             \
                        .combine = "sum.index[0] = x.index[0] + y.index[0];",                      \
                        .finish = "result[0] = total.index[0];"}

static void count_if(struct call *call, const slip_range *in, slip_op pred, int64_t *count)
{
    sl_run(yield_number(call, count),
           &(struct job){REDUCE, in->length,
                         .bindings = {streams("in", in), tests("pred", &pred, &in->type, NULL)},
                         .code = COUNTS("pred(it.in)"), .sum.indexes = 1});
}

slip_status slip_count(slip_exec exec, slip_range in, slip_value value, int64_t *count)
{
    struct call *call = BEGIN("count");

    count_if(call, &in, EQUALS(in, value), count);
    return sl_end(call);
}

slip_status slip_count_if(slip_exec exec, slip_range in, slip_op pred, int64_t *count)
{
    struct call *call = BEGIN("count_if");

    count_if(call, &in, pred, count);
    return sl_end(call);
}

slip_status slip_unique_count(slip_exec exec, slip_range in, slip_op equal, int64_t *count)
{
    struct call *call = BEGIN("unique_count");

    sl_run(yield_number(call, count),
           &(struct job){REDUCE, in.length,
                         .bindings = {pairs("keys", &in), compares("equal", &equal, &in)},
                         .code = COUNTS(IS_HEAD), .sum.indexes = 1});
    return sl_end(call);
}

/* Each keeps the better of x and y in place k of the sum, and the earlier of equals. */
#define KEEP_BEST(k, y_is_better, x_is_better)                                                     \
    "{ bool takes_y = y.index[" k "] < x.index[" k "] ? !" x_is_better " : " y_is_better ";"       \
    "  sum.value[" k "] = takes_y ? y.value[" k "] : x.value[" k "];"                              \
    "  sum.index[" k "] = takes_y ? y.index[" k "] : x.index[" k "]; }"
#define IS_LESS(p, q, k) "less(" p ".value[" k "], " q ".value[" k "])"
#define KEEP_LEAST(k) KEEP_BEST(k, IS_LESS("y", "x", k), IS_LESS("x", "y", k))
#define KEEP_GREATEST(k) KEEP_BEST(k, IS_LESS("x", "y", k), IS_LESS("y", "x", k))

static void find_extremes(struct call *call, const slip_range *in, const slip_op *less,
                          const char *combine, int64_t *positions, int count)
{
    sl_run(sl_yield_positions(call, positions, count),
           &(struct job){
               REDUCE, in->length, .bindings = {streams("in", in), compares("less", less, in)},
               .code = {.compute = "for (int k = 0; k < RESULTS; k++)"
                                   "    it.sum.value[k] = it.in, it.sum.index[k] = i;",
                        .combine = combine,
                        .finish = "for (int k = 0; k < RESULTS; k++) result[k] = total.index[k];"},
               .sum = {&in->type, count, count}});
}

slip_status slip_min_element(slip_exec exec, slip_range in, slip_op less, int64_t *position)
{
    struct call *call = BEGIN("min_element");

    find_extremes(call, &in, &less, KEEP_LEAST("0"), position, 1);
    return sl_end(call);
}

slip_status slip_max_element(slip_exec exec, slip_range in, slip_op less, int64_t *position)
{
    struct call *call = BEGIN("max_element");

    find_extremes(call, &in, &less, KEEP_GREATEST("0"), position, 1);
    return sl_end(call);
}

slip_status slip_minmax_element(slip_exec exec, slip_range in, slip_op less, int64_t positions[2])
{
    struct call *call = BEGIN("minmax_element");

    find_extremes(call, &in, &less, KEEP_LEAST("0") KEEP_GREATEST("1"), positions, 2);
    return sl_end(call);
}
