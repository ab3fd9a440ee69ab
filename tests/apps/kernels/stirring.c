/* The kernels of the random programs. Each result depends on every earlier step. */
#include "portable.h"

#define STIR(out, value)                                                                           \
    do {                                                                                           \
        DELAY(stir.delay_us);                                                                      \
        (out)[THREAD] = MIXED((out)[THREAD], (value) + stir.operand);                              \
        if (THREAD == 0 && stir.witness != 0)                                                      \
            POST_TO_WITNESS(stir.witness, (int)stir.operand);                                      \
    } while (0)

KERNEL(stir_in, (unsigned *, out), (const unsigned *, in), (struct stir, stir))
{
    STIR(out, in[THREAD]);
}

KERNEL(stir_inverse, (unsigned *, out), (const unsigned *, in), (struct stir, stir))
{
    STIR(out, ~in[THREAD]);
}

KERNEL(stir_boxed, (struct packed_box, box), (const unsigned *, in), (struct stir, stir))
{
    STIR((unsigned *)box.target, in[THREAD]);
}

KERNEL(stir_through, (unsigned *const *, slot), (const unsigned *, in), (struct stir, stir))
{
    STIR(*slot, in[THREAD]);
}

KERNEL(stir_biased, (struct biased_pointer, out), (const unsigned *, in), (struct stir, stir))
{
    STIR(out.base + out.first_index, in[THREAD]);
}

/* The index is loaded data. */
KERNEL(stir_scattered, (struct indexed_pointer, out), (const unsigned *, in), (struct stir, stir))
{
    STIR(out.base + *out.first_index, in[THREAD]);
}
