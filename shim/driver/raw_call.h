/* A call caught by a trampoline, with its arguments as the x86-64 ABI passed them. */
#ifndef SLIPSTREAM_RAW_CALL_H
#define SLIPSTREAM_RAW_CALL_H

#define CALL_REGISTERS 6
#define CALL_STACK_WORDS 10 /* the longest driver signature has sixteen arguments */

/* Offsets for trampolines.S. */
#define CALL_RAX 48
#define CALL_INDEX 56
#define CALL_STACK 64
#define CALL_RESULT 72
#define CALL_VECTORS 80
#define CALL_BYTES 208

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

struct raw_call {
    uintptr_t registers[CALL_REGISTERS];
    uintptr_t rax;
    uintptr_t index;        /* the trampoline's row in its table */
    const uintptr_t *stack; /* the return address, then the remaining arguments */
    uintptr_t result;       /* what the trampoline returns when its router answers NULL */
    uint64_t vectors[16];
};

_Static_assert(offsetof(struct raw_call, vectors) == CALL_VECTORS &&
                   sizeof(struct raw_call) == CALL_BYTES,
               "trampolines.S lays this structure out");

typedef void (*any_function)(void);

/* Calls a function that returns a CUresult, with the arguments of `call`. */
int raw_call_invoke(const struct raw_call *call, any_function function);

static inline uintptr_t raw_call_get_argument(const struct raw_call *call, int n)
{
    return n < CALL_REGISTERS ? call->registers[n] : call->stack[1 + n - CALL_REGISTERS];
}

#endif
#endif
