/* What is left of each side: from i to i_end, and from j to j_end. */
typedef struct {
    index_t i, i_end, j, j_end;
} sides_t;

SLIP_FUNCTION index_t min(index_t x, index_t y)
{
    return y < x ? y : x;
}

SLIP_FUNCTION void take(const slip_arguments *a, index_t at, bool is_left, index_t from)
{
    if (IS_DRY)
        return;
    set_out(at, is_left ? left(from) : right(from));
#if defined(HAS_right_values)
    set_out_values(at, is_left ? left_values(from) : right_values(from));
#elif defined(HAS_left_values)
    set_out_values(at, left_values(from));
#endif
}

#if MERGE_PAIRS

/* A set operation is one task. */
TASK(merge_elements)
{
    index_t at = 0;

    for (index_t i = 0, j = 0; i < left_length || j < right_length;) {
        bool is_left = j == right_length || (i < left_length && !less(right(j), left(i)));
        bool is_pair = is_left && j < right_length && !less(left(i), right(j));

        if (is_pair ? MERGE_MATCHED : is_left ? MERGE_LEFT_ONLY : MERGE_RIGHT_ONLY)
            take(a, at++, is_left, is_left ? i : j);
        i += is_left;
        j += !is_left || is_pair;
    }
    job->sums[0] = counted(at);
}

#else

/* A binary search along the merge path. */
SLIP_FUNCTION sides_t skip_steps(const slip_arguments *a, sides_t all, index_t steps)
{
    index_t low = steps - min(steps, all.j_end - all.j), high = min(steps, all.i_end - all.i);

    while (low < high) {
        index_t k = low + (high - low) / 2;

        if (less(right(all.j + steps - 1 - k), left(all.i + k)))
            high = k;
        else
            low = k + 1;
    }
    return (sides_t){all.i + low, all.i_end, all.j + steps - low, all.j_end};
}

/* Writes the output from `at` to `end`. */
SLIP_FUNCTION void merge(const slip_arguments *a, sides_t rest, index_t at, index_t end)
{
    while (at < end && rest.i < rest.i_end && rest.j < rest.j_end) {
        bool is_left = !less(right(rest.j), left(rest.i));

        take(a, at++, is_left, is_left ? rest.i : rest.j);
        rest.i += is_left;
        rest.j += !is_left;
    }
    for (bool is_left = rest.i < rest.i_end; at < end; at++)
        take(a, at, is_left, is_left ? rest.i++ : rest.j++);
}

TASK(merge_elements)
{
    /* `origin` is where the output of a whole merge starts. */
    for (index_t origin = MERGE_RUNS ? start - start % (2 * a->run) : 0; start < end;) {
        index_t middle = min(origin + a->run, n), limit = MERGE_RUNS ? min(middle + a->run, n) : n;
        sides_t all = MERGE_RUNS ? (sides_t){origin, middle, middle, limit}
                                 : (sides_t){0, left_length, 0, right_length};

        merge(a, IS_PARALLEL ? skip_steps(a, all, start - origin) : all, start, min(limit, end));
        start = origin = limit;
    }
}

#endif

KERNEL
{
    run_all_tasks(job, merge_elements);
    return MERGE_PAIRS ? job->sums[0] : counted(n);
}
