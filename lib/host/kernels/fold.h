#ifndef STOP
#define STOP false
#endif

/* Sums the elements from `i` to `end` after *prefix, if that is given. Without a test for the first
 * element in it, the loop can be vectorized. */
SLIP_FUNCTION __attribute__((always_inline)) sum_t fold(const slip_arguments *a, index_t i,
                                                        index_t end, const sum_t *prefix,
                                                        bool emits)
{
    sum_t sum;

    if (prefix) {
        sum = *prefix;
    } else {
        item_t item = computed(a, i);

        sum = item.sum;
        if (emits)
            put(a, i, item, counted(0), sum);
        i++;
    }
    for (; i < end && !STOP; i++) {
        item_t item = computed(a, i);
        sum_t before = sum;

        sum = combine(a, before, item.sum);
        if (emits)
            put(a, i, item, before, sum);
    }
    return sum;
}
