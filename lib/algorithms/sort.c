/* Sorts: by radix for scalars in their own order, and otherwise by merging. */
#include "merge.h"
#include "steps.h"

#include <string.h>

enum order { CUSTOM, ASCENDING, DESCENDING };

static enum order order_of(const slip_op *less, const slip_type *key)
{
    if (is_struct(key) || less->capture_count > 0)
        return CUSTOM;
    if (strcmp(less->expression, SLIP_LESS.expression) == 0)
        return ASCENDING;
    return strcmp(less->expression, SLIP_GREATER.expression) == 0 ? DESCENDING : CUSTOM;
}

#define AS_RADIX(real)                                                                             \
    (order == ASCENDING ? SLIP_OP("slip_order_" real "(x) < slip_order_" real "(y)")               \
                        : SLIP_OP("slip_order_" real "(x) > slip_order_" real "(y)"))

/* Both ways of sorting must put NaNs in the same places. */
static slip_op comparator(const slip_op *less, const slip_type *key, enum order order)
{
    if (order == CUSTOM || !is_floating(key))
        return *less;
    return key->kind == SLIP_F32 ? AS_RADIX("float") : AS_RADIX("double");
}

static void merge_sort(struct call *call, struct keyed data, slip_op less)
{
    int64_t n = data.keys->length, tile = call->backend->get_sort_tile_length(&data.keys->type);
    slip_range spare_keys, spare_values;
    struct keyed sides[2] = {data, {&spare_keys, data.values ? &spare_values : NULL}};
    int passes = 0;

    while ((n - 1) >> passes >= tile)
        passes++;
    if (passes > 0)
        spare_keys = sl_temporary_range(call, data.keys->type, n);
    if (passes > 0 && data.values)
        spare_values = sl_temporary_range(call, data.values->type, n);

    struct job job = sl_merge_job(data, (struct keyed){0}, sides[passes % 2], n, &less);

    job.primitive = SORT_TILES;
    sl_run(call, &job);
    for (int64_t run = tile; passes > 0; passes--, run *= 2) {
        job = sl_merge_job(sides[passes % 2], sides[passes % 2], sides[1 - passes % 2], n, &less);
        job.merge = MERGE_RUNS;
        job.run = run;
        sl_run(call, &job);
    }
}

static bool radix_moves(const slip_range *values)
{
    size_t size = values->type.size;

    return is_contiguous(values) && (size == 4 || size == 8) &&
           (uintptr_t)values->as.memory.data % size == 0;
}

/* Values that the radix sort cannot move follow their positions afterwards. */
static void sort_contiguous_keys(struct call *call, const slip_range *keys,
                                 const slip_range *values, bool descending)
{
    if (!values || radix_moves(values)) {
        call->backend->radix_sort(call, keys, values, descending);
        return;
    }

    slip_range counting = slip_counting(SLIP_VALUE(0), SLIP_VALUE(1), keys->length);
    slip_range positions = sl_stash(call, "positions", &counting);
    slip_range unsorted = sl_stash(call, "values", values);

    call->backend->radix_sort(call, keys, &positions, descending);
    sl_gather(call, &positions, &unsorted, values);
}

static void radix_sort(struct call *call, struct keyed data, bool descending)
{
    slip_range keys = is_contiguous(data.keys) ? *data.keys : sl_stash(call, "keys", data.keys);

    sort_contiguous_keys(call, &keys, data.values, descending);
    if (!is_contiguous(data.keys))
        sl_assign(call, &keys, data.keys);
}

static bool check_sortable(struct call *call, const char *name, const slip_range *range, int64_t n)
{
    return sl_check_range(call, name, range) && sl_check_writable(call, name, range) &&
           sl_check_length(call, name, range, n) &&
           (n == 0 || sl_check_reach(call, name, range->as.memory.data));
}

static void sort(struct call *call, const slip_range *keys, const slip_range *values,
                 const slip_op *less)
{
    int64_t n = keys->length;

    if (failed(call) || !check_sortable(call, "keys", keys, n) ||
        (values && !check_sortable(call, "values", values, n)) || !sl_check_op(call, "less", less))
        return;

    slip_range first_values = slip_slice(values ? *values : *keys, 0, n);
    struct keyed data = {keys, values ? &first_values : NULL};
    enum order order = order_of(less, &keys->type);

    if (order != CUSTOM && n > call->backend->radix_break_even * keys->type.size && n <= INT32_MAX)
        radix_sort(call, data, order == DESCENDING);
    else
        merge_sort(call, data, comparator(less, &keys->type, order));
}

slip_status slip_sort(slip_exec exec, slip_range keys, slip_op less)
{
    struct call *call = BEGIN("sort");

    sort(call, &keys, NULL, &less);
    return sl_end(call);
}

slip_status slip_stable_sort(slip_exec exec, slip_range keys, slip_op less)
{
    struct call *call = BEGIN("stable_sort");

    sort(call, &keys, NULL, &less);
    return sl_end(call);
}

slip_status slip_sort_by_key(slip_exec exec, slip_range keys, slip_range values, slip_op less)
{
    struct call *call = BEGIN("sort_by_key");

    sort(call, &keys, &values, &less);
    return sl_end(call);
}

slip_status slip_stable_sort_by_key(slip_exec exec, slip_range keys, slip_range values,
                                    slip_op less)
{
    struct call *call = BEGIN("stable_sort_by_key");

    sort(call, &keys, &values, &less);
    return sl_end(call);
}
