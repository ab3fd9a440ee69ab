/* Exact operations on forms, with simplification. A predicate is a form that is 0 or 1. */
#ifndef SLIPSTREAM_ANALYSIS_ARITHMETIC_H
#define SLIPSTREAM_ANALYSIS_ARITHMETIC_H

#include "atom.h"

/* Returns a simpler form with the same low `width` bits. */
struct form *reduce_form(struct algebra *algebra, struct form *form, unsigned width);

/* Returns the value of the low `width` bits. */
struct form *make_extension(struct algebra *algebra, struct form *form, unsigned width,
                            bool is_signed);

/* The same, unsigned, where the program intends to discard the high bits. */
struct form *make_low_bits(struct algebra *algebra, struct form *form, unsigned width);

struct form *make_product(struct algebra *algebra, struct form *first, struct form *second);

/* Only the low `width` bits of the result are valid. */
struct form *make_wrapping_product(struct algebra *algebra, struct form *first, struct form *second,
                                   unsigned width);

/* Divides by the positive `divisor`, and rounds down. Also valid for an upper bound. */
struct form *make_floor(struct algebra *algebra, struct form *dividend, int64_t divisor);

/* Returns NULL if 2 to the power of `count` is too large. */
struct form *make_power(struct algebra *algebra, struct form *count);

struct form *make_right_shift(struct algebra *algebra, struct form *form, struct form *count);

/* `kind` is ATOM_QUOTIENT or ATOM_REMAINDER. Extends the operands to the instruction's type. */
struct form *make_division(struct algebra *algebra, enum atom_kind kind, struct form *dividend,
                           struct form *divisor, unsigned width, bool is_signed);

struct form *make_minimum(struct algebra *algebra, struct form *first, struct form *second);
struct form *make_maximum(struct algebra *algebra, struct form *first, struct form *second);

struct form *make_select(struct algebra *algebra, struct form *predicate, struct form *if_true,
                         struct form *if_false);

/* The low `width` bits of the results are valid. With `width` 1, the operands are predicates. */
struct form *make_and(struct algebra *algebra, struct form *first, struct form *second,
                      unsigned width);
struct form *make_or(struct algebra *algebra, struct form *first, struct form *second,
                     unsigned width);
struct form *make_xor(struct algebra *algebra, struct form *first, struct form *second,
                      unsigned width);

struct form *negate_predicate(struct algebra *algebra, struct form *predicate);
struct form *make_not_positive(struct algebra *algebra, struct form *form);
struct form *make_is_zero(struct algebra *algebra, struct form *form, unsigned width);

#endif
