/* The values that a form or an atom can have in any launch. */
#ifndef SLIPSTREAM_ANALYSIS_INTERVAL_H
#define SLIPSTREAM_ANALYSIS_INTERVAL_H

#include "form.h"

/* Accepts NULL. */
struct interval get_interval(const struct form *form);

/* Of `first` minus `second`. */
struct interval get_difference_interval(const struct form *first, const struct form *second);

struct interval get_type_interval(unsigned width, bool is_signed);

/* Derives the interval from those of the operands or inputs. That of any other atom is kept. */
struct interval compute_atom_interval(const struct atom *atom);

/* `divisor` is positive. */
wide_integer divide_down(wide_integer dividend, wide_integer divisor);

static inline bool is_within(struct interval inner, struct interval outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

static inline bool is_nonnegative(const struct form *form)
{
    return get_interval(form).low >= 0;
}

static inline bool is_boolean(const struct form *form)
{
    return is_within(get_interval(form), (struct interval){0, 1});
}

/* Returns whether the interval is too small for an address, as that of 32-bit values is. */
static inline bool is_narrow(struct interval interval)
{
    return is_within(interval, get_type_interval(36, true));
}

#endif
