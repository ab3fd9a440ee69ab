/* The operations of symbolic expressions, and of the programs that evaluate them at a launch. */
#ifndef SLIPSTREAM_ANALYSIS_ATOM_KIND_H
#define SLIPSTREAM_ANALYSIS_ATOM_KIND_H

#include <stdint.h>

constexpr unsigned MAX_ATOM_OPERANDS = 4;

/* The operands are a, b, c and d. */
enum atom_kind : uint8_t {
    /* Values that vary within a launch. */
    ATOM_OPAQUE,
    ATOM_UNDEFINED, /* a register that has not been written */
    ATOM_LOAD,      /* 64 bits from private memory or from the arguments */
    ATOM_OBJECT,    /* an address, which is not known at a launch */
    ATOM_THREAD_INDEX,
    ATOM_BLOCK_INDEX,
    ATOM_SMALL,    /* any value in its range */
    ATOM_COUNTER,  /* how many iterations of a loop have completed */
    ATOM_PHI,      /* the input of the edge that was taken */
    ATOM_LOOP_PHI, /* a in the first iteration, then a back edge's input; sign-extended */
    ATOM_ALIAS,    /* a phi that has turned out to equal a */

    /* The inputs of a launch. */
    ATOM_ARGUMENT, /* sign-extended */
    ATOM_BLOCK_SIZE,
    ATOM_GRID_SIZE,

    /* Exact functions. */
    ATOM_EXTEND,   /* the low `width` bits of a */
    ATOM_LOW_BITS, /* the same, unsigned, from a mask */
    ATOM_PRODUCT,
    ATOM_FLOOR,     /* a / b, rounded down; b is positive */
    ATOM_QUOTIENT,  /* a / b, rounded toward 0 */
    ATOM_REMAINDER, /* of that quotient */
    ATOM_MINIMUM,
    ATOM_AND,
    ATOM_XOR,
    ATOM_POWER,        /* 2 to the power of a */
    ATOM_SELECT,       /* a ? b : c */
    ATOM_NOT_POSITIVE, /* a <= 0 */
    ATOM_IS_ZERO,      /* the low `width` bits of a are 0 */

    /* Upper bounds, which can be infinite. They appear only with positive coefficients. */
    ATOM_CHECK, /* 0 if a <= 0, otherwise infinite */
    ATOM_SUM,   /* a */
    ATOM_LEAST,
    ATOM_GREATEST,
    ATOM_IF_REACHED,     /* b if a >= 0, otherwise very negative */
    ATOM_NONZERO_BOUND,  /* a, or -1 if that is 0 */
    ATOM_INDUCTIVE,      /* a if b <= a, otherwise infinite */
    ATOM_PRODUCT_BOUND,  /* of x * y, for x in [-b, a] and y in [-d, c] */
    ATOM_QUOTIENT_BOUND, /* of x / y, for x <= a and y in [-c, b]; infinite unless y > 0 */
    ATOM_FILL_BITS,      /* a, with every bit below its highest one set */
};

#endif
