/* Kernels whose accesses only their code reveals. */
#include "portable.h"

DEVICE_VARIABLE(int *, stored_target);

KERNEL(fill_by_difference, (char *, other), (long, difference), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    ((int *)(other + difference))[THREAD] = value;
}

KERNEL(fill_by_halves, (unsigned, high), (int, value), (unsigned, low), (unsigned, delay_us))
{
    DELAY(delay_us);
    ((int *)((uint64_t)high << 32 | low))[THREAD] = value;
}

KERNEL(fill_encrypted, (uintptr_t, cipher), (uintptr_t, key), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    ((int *)((cipher + THREAD / 1024) ^ key))[THREAD] = value;
}

KERNEL(fill_either, (int *, even), (int *, odd), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    (THREAD % 2 ? odd : even)[THREAD] = value;
}

/* Each block of 64 threads fills a row. */
KERNEL(fill_rows, (int *, out), (long, stride), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    out[THREAD / 64 * stride + THREAD % 64] = value;
}

KERNEL(scatter, (int *, out), (const int *, indexes), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    out[indexes[THREAD]] = value;
}

KERNEL(fill_prefix, (int *, out), (unsigned, count), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    for (unsigned i = THREAD; i < count; i += THREADS)
        out[i] = value;
}

CALLEE void set_stored_target(int *target)
{
    stored_target = target;
}

CALLEE void write_stored_target(unsigned index, int value)
{
    stored_target[index] = value;
}

KERNEL(store_target, (int *, target))
{
    set_stored_target(target);
}

KERNEL(fill_stored_target, (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    write_stored_target(THREAD, value);
}

KERNEL(fetch_texture, (int *, out), (unsigned long long, texture), (unsigned, delay_us))
{
    DELAY(delay_us);
    out[THREAD] = TEXTURE_FETCH(texture, THREAD);
}

KERNEL(await_atomic_flag, (int *, flag), (int *, outcome))
{
    AWAIT(ATOMIC_READ(flag) != 0);
    outcome[THREAD] = ATOMIC_READ(flag) != 0 ? OUTCOME_RELEASED : OUTCOME_GAVE_UP;
}

KERNEL(mix_attributes, (unsigned *, cells), (unsigned, operand))
{
    cells[THREAD] = MIXED(cells[THREAD], operand + 2 * CLUSTER_WIDTH + IS_COOPERATIVE);
}

KERNEL(mix_from, (unsigned *, cells), (const unsigned *, in))
{
    cells[THREAD] = MIXED(cells[THREAD], in[THREAD] + 1);
}

DEVICE_VARIABLE(unsigned, stored_operand);

KERNEL(store_operand, (unsigned, operand))
{
    if (THREAD == 0)
        stored_operand = operand;
}

KERNEL(mix_stored_operand, (unsigned *, cells))
{
    cells[THREAD] = MIXED(cells[THREAD], stored_operand);
}

KERNEL(store_time, (uint64_t *, time))
{
    if (THREAD == 0)
        *time = NOW_NS;
}

/* Copies `in` as soon as `flag` has the value. */
KERNEL(relay_at_flag, (int *, out), (const int *, in), (const int *, flag), (int, value))
{
    AWAIT(PEEK(flag) == value);
    out[THREAD] = PEEK(&in[THREAD]);
}
