/* The kernels that most scenarios use. A delay comes first, so that a missing wait shows. */
#include "portable.h"

DEVICE_VARIABLE(int *, symbol_target);

KERNEL(fill, (int *, out), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    out[THREAD] = value;
}

KERNEL(relay, (int *, out), (const int *, in), (unsigned, delay_us))
{
    DELAY(delay_us);
    out[THREAD] = in[THREAD];
}

KERNEL(fill_witnessed, (int *, out), (int, value), (uintptr_t, witness), (unsigned, delay_us))
{
    DELAY(delay_us);
    out[THREAD] = value;
    if (THREAD == 0 && witness != 0)
        POST_TO_WITNESS(witness, value);
}

KERNEL(fill_backwards, (int *, end), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    *(end - 1 - THREAD) = value;
}

KERNEL(fill_box, (struct box, box), (unsigned, delay_us))
{
    DELAY(delay_us);
    box.target[THREAD] = box.value;
}

KERNEL(fill_packed_box, (struct packed_box, box), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    box.target[THREAD] = value;
}

KERNEL(fill_through, (int *const *, slot), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    (*slot)[THREAD] = value;
}

KERNEL(fill_symbol_target, (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    symbol_target[THREAD] = value;
}

KERNEL(fill_at, (int *, base), (long, index), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    base[index + THREAD] = value;
}

KERNEL(fill_at_through, (int *const *, slot), (long, index), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    (*slot)[index + THREAD] = value;
}

KERNEL(run_step, (struct timed_step, step))
{
    DELAY(step.delay_us);
    if (THREAD == 0)
        POST_TO_WITNESS(step.witness, step.value);
}

/* Takes `*delay_us` if `value` is positive. */
KERNEL(run_step_of_loaded_length, (const unsigned *, delay_us), (uintptr_t, witness), (int, value))
{
    DELAY(value > 0 ? *delay_us : 0);
    if (THREAD == 0)
        POST_TO_WITNESS(witness, value);
}

KERNEL(record_grid_id, (uint64_t *, ids), (unsigned, index))
{
    if (THREAD == 0)
        ids[index] = GRID_ID;
}

KERNEL(use_tensor_map, (const void *, map))
{
    if (map)
        PREFETCH_TENSOR_MAP(map);
}

KERNEL(store_pointer, (int **, slot), (int *, pointer))
{
    if (THREAD == 0)
        *slot = pointer;
}

KERNEL(mix, (unsigned *, cells), (unsigned, operand))
{
    cells[THREAD] = MIXED(cells[THREAD], operand);
}

KERNEL(mix_bulky, (unsigned *, cells), (struct bulky, operands), (unsigned, index))
{
    cells[THREAD] = MIXED(cells[THREAD], operands.words[index]);
}

KERNEL(trap_if, (int, wanted), (unsigned, delay_us))
{
    DELAY(delay_us);
    if (wanted)
        TRAP();
}

KERNEL(fault_if, (int, should_fault), (unsigned, delay_us))
{
    DELAY(delay_us);
    if (should_fault)
        STORE_TO_BAD_ADDRESS();
}

KERNEL(await_task, (const int *, flag), (int *const *, slot), (int, value))
{
    AWAIT(PEEK(flag) == value);
    DELAY(TASK_US);
    (*(int *const volatile *)slot)[THREAD] = value;
}

KERNEL(await_flag, (const int *, flag), (int *, outcome))
{
    AWAIT(PEEK(flag) != 0);
    outcome[THREAD] = PEEK(flag) != 0 ? OUTCOME_RELEASED : OUTCOME_GAVE_UP;
}
