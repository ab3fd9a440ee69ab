#include "radix.h"

#include "core/temporary.h"
#include "core/types.h"
#include "pool.h"

#include <string.h>

/* For code that is compiled once for each key and value size. */
#define SPECIALIZED [[gnu::always_inline]] static inline

enum { DIGIT_BITS = 8, BUCKET_COUNT = 1 << DIGIT_BITS, MIN_TASK_LENGTH = 16384 };

struct histogram {
    alignas(16) uint32_t counts[BUCKET_COUNT]; /* then the next output index of each bucket */
};

struct buffers {
    char *keys, *values;
};

struct sort {
    int64_t length;
    int key_size, value_size, task_count;
    bool is_floating;
    uint64_t flipped_bits; /* make the order that of unsigned integers */
    int shift;             /* of the current digit */
    struct buffers from, to;
    struct histogram *histograms; /* one for each task */
};

/* Orders floating-point keys as slip_order_float in core/builtins.h does. */
SPECIALIZED unsigned get_digit(const struct sort *sort, uint64_t key, int key_size,
                               bool is_floating)
{
    if (is_floating) {
        uint64_t sign = key >> (8 * key_size - 1), magnitude = key ^ sign << (8 * key_size - 1);

        key = (magnitude ^ -sign) + sign;
    }
    return (key ^ sort->flipped_bits) >> sort->shift & (BUCKET_COUNT - 1);
}

SPECIALIZED uint64_t load_key(const struct sort *sort, int64_t i, int key_size)
{
    uint64_t key = 0;

    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    memcpy(&key, sort->from.keys + i * key_size, key_size);
    return key;
}

static int64_t get_task_start(const struct sort *sort, int task)
{
    return sort->length * task / sort->task_count;
}

SPECIALIZED void count_digits(const struct sort *sort, int task, int key_size, bool is_floating)
{
    struct histogram histogram = {};

#pragma GCC unroll 4
    for (int64_t i = get_task_start(sort, task), end = get_task_start(sort, task + 1); i < end; i++)
        histogram.counts[get_digit(sort, load_key(sort, i, key_size), key_size, is_floating)]++;
    sort->histograms[task] = histogram;
}

SPECIALIZED void scatter_elements(const struct sort *sort, int task, int key_size, bool is_floating,
                                  int value_size)
{
    struct histogram next = sort->histograms[task];

    for (int64_t i = get_task_start(sort, task), end = get_task_start(sort, task + 1); i < end;
         i++) {
        uint64_t key = load_key(sort, i, key_size);
        int64_t index = next.counts[get_digit(sort, key, key_size, is_floating)]++;

        memcpy(sort->to.keys + index * key_size, &key, key_size);
        __builtin_prefetch(sort->to.keys + index * key_size + 64, 1);
        if (value_size) {
            memcpy(sort->to.values + index * value_size, sort->from.values + i * value_size,
                   value_size);
            __builtin_prefetch(sort->to.values + index * value_size + 64, 1);
        }
    }
}

SPECIALIZED void scatter_any_values(const struct sort *sort, int task, int key_size,
                                    bool is_floating)
{
    if (sort->value_size == 0)
        scatter_elements(sort, task, key_size, is_floating, 0);
    else if (sort->value_size == 4)
        scatter_elements(sort, task, key_size, is_floating, 4);
    else
        scatter_elements(sort, task, key_size, is_floating, 8);
}

/* Defines a task that calls `function` with the key's traits as constants. The private copy of the
 * sort cannot alias what the task writes. */
#define DEFINE_TASK(name, function)                                                                \
    static void name(void *context, int task)                                                      \
    {                                                                                              \
        const struct sort sort = *(struct sort *)context;                                          \
                                                                                                   \
        if (sort.key_size == 1)                                                                    \
            function(&sort, task, 1, false);                                                       \
        else if (sort.key_size == 2)                                                               \
            function(&sort, task, 2, false);                                                       \
        else if (sort.key_size == 4)                                                               \
            sort.is_floating ? function(&sort, task, 4, true) : function(&sort, task, 4, false);   \
        else                                                                                       \
            sort.is_floating ? function(&sort, task, 8, true) : function(&sort, task, 8, false);   \
    }
DEFINE_TASK(run_count_task, count_digits)
DEFINE_TASK(run_scatter_task, scatter_any_values)

static void run_copy_task(void *context, int task)
{
    const struct sort *sort = context;
    int64_t start = get_task_start(sort, task), length = get_task_start(sort, task + 1) - start;

    memcpy(sort->to.keys + start * sort->key_size, sort->from.keys + start * sort->key_size,
           length * sort->key_size);
    if (sort->value_size)
        memcpy(sort->to.values + start * sort->value_size,
               sort->from.values + start * sort->value_size, length * sort->value_size);
}

/* Turns counts into output indexes. Returns false if all keys have the same digit. */
static bool scan_histograms(const struct sort *sort)
{
    uint32_t index = 0;

    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        uint32_t bucket_start = index;

        for (int task = 0; task < sort->task_count; task++) {
            uint32_t count = sort->histograms[task].counts[bucket];

            sort->histograms[task].counts[bucket] = index;
            index += count;
        }
        if (index - bucket_start == sort->length)
            return false;
    }
    return true;
}

static void sort_by_digits(struct sort *sort)
{
    const char *keys = sort->from.keys;

    for (; sort->shift < 8 * sort->key_size; sort->shift += DIGIT_BITS) {
        sl_run_tasks(sort->task_count, sort->task_count, run_count_task, sort);
        if (!scan_histograms(sort))
            continue;
        sl_run_tasks(sort->task_count, sort->task_count, run_scatter_task, sort);

        struct buffers sorted = sort->to;

        sort->to = sort->from;
        sort->from = sorted;
    }
    if (sort->from.keys != keys)
        sl_run_tasks(sort->task_count, sort->task_count, run_copy_task, sort);
}

void sl_host_radix_sort(struct call *call, const slip_range *keys, const slip_range *values,
                        bool descending)
{
    int64_t length = keys->length, max_task_count = length / MIN_TASK_LENGTH + 1;
    bool is_signed = is_signed_integer(&keys->type) || is_floating(&keys->type);
    struct sort sort = {
        .length = length,
        .key_size = keys->type.size,
        .value_size = values ? values->type.size : 0,
        .task_count =
            max_task_count < call->thread_count ? (int)max_task_count : call->thread_count,
        .is_floating = is_floating(&keys->type),
        .flipped_bits = (uint64_t)is_signed << (8 * keys->type.size - 1) ^ -(uint64_t)descending,
        .from = {keys->as.memory.data, values ? values->as.memory.data : nullptr},
    };

    sort.to.keys = sl_temporary(call, length * sort.key_size);
    sort.to.values = values ? sl_temporary(call, length * sort.value_size) : nullptr;
    sort.histograms = sl_temporary(call, sort.task_count * sizeof *sort.histograms);
    if (!failed(call))
        sort_by_digits(&sort);
}
