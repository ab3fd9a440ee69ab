#include "size_classes.h"

#include "base/process.h"
#include "base/thread.h"
#include "driver/api.h"
#include "memory/allocation_map.h"

#include <sys/param.h>

static atomic_bool is_disabled;

void size_classes_disable(void)
{
    is_disabled = true;
}

void size_classes_note_free(struct size_classes *classes)
{
    classes->unmatched_free_count += classes->unmatched_free_count < MAX_POOL_ALLOCATIONS;
}

/* A request that follows no free is growth, and its block may well be permanent. */
void size_classes_note_request(struct size_classes *classes, bool is_recurring)
{
    bool follows_free = classes->unmatched_free_count;

    classes->unmatched_free_count -= follows_free;
    if (is_recurring)
        return;
    if (follows_free)
        classes->variation_score += classes->variation_score < MAX_VARIATION_SCORE;
    else
        classes->variation_score -= classes->variation_score > 0;
}

void size_classes_note_miss(struct size_classes *classes, size_t size)
{
    classes->allocated_bytes += size;
}

static size_t query_padding_limit(size_t *device_bytes)
{
    size_t free_bytes;

    if (driver.cuMemGetInfo(&free_bytes, device_bytes) != CUDA_SUCCESS ||
        free_bytes < *device_bytes / AMPLE_MEMORY_DIVISOR)
        return 0;
    return MIN(process.settings.pool_limit / PADDING_POOL_DIVISOR,
               *device_bytes / PADDING_DEVICE_DIVISOR);
}

static size_t get_padding_limit(struct size_classes *classes)
{
    if (this_thread.call_start_time - classes->limit_time > FREE_MEMORY_CHECK_PERIOD ||
        classes->allocated_bytes > classes->device_bytes / AMPLE_MEMORY_DIVISOR / 2) {
        classes->padding_limit = query_padding_limit(&classes->device_bytes);
        classes->limit_time = this_thread.call_start_time;
        classes->allocated_bytes = 0;
    }
    return classes->padding_limit;
}

/* The classes are the powers of two up to `max_step`, and then multiples of the last one. */
static size_t get_class_size(size_t size, size_t max_step)
{
    size_t step = 1;

    while (step < size && 2 * step <= max_step)
        step *= 2;
    return (size + step - 1) / step * step;
}

struct padding_choice size_classes_choose_padding(struct size_classes *classes, size_t size)
{
    if (!size || classes->variation_score < MIN_VARIATION_SCORE || is_disabled)
        return (struct padding_choice){};

    size_t limit = get_padding_limit(classes), live_bytes = count_live_padding_bytes();
    size_t max_step = limit / MIN_PADDED_BLOCKS;

    if (live_bytes >= limit || size > max_step * MAX_CLASS_STEPS)
        return (struct padding_choice){};

    size_t available_bytes = limit - live_bytes, class_size = get_class_size(size, max_step);

    return (struct padding_choice){
        .max_cached = MIN(available_bytes, class_size * MAX_CLASS_FACTOR - size),
        .of_new = class_size - size <= available_bytes ? class_size - size : 0};
}
