#include "interval.h"

static bool is_infinite(wide_integer value)
{
    return value >= INTERVAL_INFINITY || value <= -INTERVAL_INFINITY;
}

static wide_integer get_minimum(wide_integer first, wide_integer second)
{
    return first < second ? first : second;
}

static wide_integer get_maximum(wide_integer first, wide_integer second)
{
    return first > second ? first : second;
}

static struct interval get_unlimited_interval(void)
{
    return (struct interval){-INTERVAL_INFINITY, INTERVAL_INFINITY};
}

/* Only `low` can be negative infinity, and only `high` positive infinity. */
static struct interval clamp_interval(wide_integer low, wide_integer high)
{
    return (struct interval){
        get_minimum(get_maximum(low, -INTERVAL_INFINITY), INTERVAL_INFINITY - 1),
        get_maximum(get_minimum(high, INTERVAL_INFINITY), 1 - INTERVAL_INFINITY),
    };
}

static wide_integer multiply_limits(wide_integer first, wide_integer second)
{
    wide_integer product;
    if (first == 0 || second == 0)
        return 0;
    if (is_infinite(first) || is_infinite(second) ||
        __builtin_mul_overflow(first, second, &product) || is_infinite(product))
        return (first < 0) == (second < 0) ? INTERVAL_INFINITY : -INTERVAL_INFINITY;
    return product;
}

static struct interval multiply_intervals(struct interval first, struct interval second)
{
    wide_integer low = INTERVAL_INFINITY, high = -INTERVAL_INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        wide_integer product = multiply_limits(corner & 1 ? first.low : first.high,
                                               corner & 2 ? second.low : second.high);
        low = get_minimum(low, product);
        high = get_maximum(high, product);
    }
    return clamp_interval(low, high);
}

static struct interval scale_interval(struct interval interval, int64_t factor)
{
    if (factor < 0)
        interval = (struct interval){-interval.high, -interval.low};
    return factor == 1 || factor == -1
               ? interval
               : clamp_interval(multiply_limits(interval.low, llabs(factor)),
                                multiply_limits(interval.high, llabs(factor)));
}

static wide_integer add_limits(wide_integer first, wide_integer second)
{
    return is_infinite(first) ? first : is_infinite(second) ? second : first + second;
}

static struct interval add_term(struct interval sum, const struct atom *atom, int64_t coefficient)
{
    struct interval part = scale_interval(atom->range, coefficient);
    return clamp_interval(add_limits(sum.low, part.low), add_limits(sum.high, part.high));
}

struct interval get_difference_interval(const struct form *first, const struct form *second)
{
    if (!first || !second)
        return get_unlimited_interval();
    wide_integer constant = (wide_integer)first->constant - second->constant;
    struct interval sum = {constant, constant};
    for (size_t index = 0; index < first->term_count; index++) {
        struct term term = first->terms[index];
        wide_integer coefficient =
            (wide_integer)term.coefficient - get_coefficient(second, term.atom);
        if (coefficient <= INT64_MIN || coefficient > INT64_MAX)
            return get_unlimited_interval();
        sum = coefficient != 0 ? add_term(sum, term.atom, (int64_t)coefficient) : sum;
    }
    for (size_t index = 0; index < second->term_count; index++) {
        struct term term = second->terms[index];
        if (get_coefficient(first, term.atom) == 0)
            sum = add_term(sum, term.atom, -term.coefficient);
    }
    return sum;
}

struct interval get_interval(const struct form *form)
{
    if (!form)
        return get_unlimited_interval();
    struct interval sum = {form->constant, form->constant};
    for (size_t index = 0; index < form->term_count; index++)
        sum = add_term(sum, form->terms[index].atom, form->terms[index].coefficient);
    return sum;
}

struct interval get_type_interval(unsigned width, bool is_signed)
{
    wide_integer count = (wide_integer)1 << width;
    return is_signed ? (struct interval){-count / 2, count / 2 - 1}
                     : (struct interval){0, count - 1};
}

wide_integer divide_down(wide_integer dividend, wide_integer divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static struct interval join_intervals(struct interval first, struct interval second)
{
    return (struct interval){get_minimum(first.low, second.low),
                             get_maximum(first.high, second.high)};
}

static struct interval compute_floor_interval(struct interval dividend, struct interval divisor)
{
    if (divisor.low != divisor.high || divisor.low <= 0)
        return join_intervals(dividend, (struct interval){0, 0});
    return (struct interval){
        is_infinite(dividend.low) ? dividend.low : divide_down(dividend.low, divisor.low),
        is_infinite(dividend.high) ? dividend.high : divide_down(dividend.high, divisor.low),
    };
}

/* The result of a division by zero is some value of the instruction's type. */
static struct interval compute_division_interval(const struct atom *atom, struct interval dividend,
                                                 struct interval divisor)
{
    if (divisor.low <= 0)
        return get_type_interval(atom->width + (atom->is_signed && atom->kind == ATOM_QUOTIENT),
                                 atom->is_signed);
    struct interval result = join_intervals(dividend, (struct interval){0, 0});
    if (atom->kind == ATOM_REMAINDER)
        result.high = get_minimum(result.high, divisor.high);
    return result;
}

/* Returns the interval of the smallest type that holds both. */
static struct interval compute_bitwise_interval(struct interval first, struct interval second)
{
    struct interval both = join_intervals(first, second);
    for (unsigned width = 1; width <= 66; width++) {
        if (is_within(both, get_type_interval(width, both.low < 0)))
            return get_type_interval(width, both.low < 0);
    }
    return get_unlimited_interval();
}

static struct interval compute_and_interval(struct interval first, struct interval second)
{
    if (first.low < 0 && second.low < 0)
        return compute_bitwise_interval(first, second);
    return (struct interval){0, get_minimum(first.low >= 0 ? first.high : INTERVAL_INFINITY,
                                            second.low >= 0 ? second.high : INTERVAL_INFINITY)};
}

static struct interval compute_phi_interval(const struct atom *atom)
{
    struct interval result = get_interval(atom->inputs[0].value);
    for (unsigned index = 1; index < atom->input_count; index++)
        result = join_intervals(result, get_interval(atom->inputs[index].value));
    return result;
}

static struct interval compute_bound_interval(const struct atom *atom, struct interval first,
                                              struct interval second)
{
    switch (atom->kind) {
    case ATOM_CHECK:
        return (struct interval){0, INTERVAL_INFINITY};
    case ATOM_SUM:
        return first;
    case ATOM_GREATEST:
        return (struct interval){get_maximum(first.low, second.low),
                                 get_maximum(first.high, second.high)};
    case ATOM_IF_REACHED:
        return (struct interval){-INTERVAL_INFINITY, second.high};
    case ATOM_NONZERO_BOUND:
        return (struct interval){-INTERVAL_INFINITY, first.high};
    case ATOM_PRODUCT_BOUND: {
        struct interval factor = {-get_interval(atom->operands[3]).high,
                                  get_interval(atom->operands[2]).high};
        return (struct interval){
            -INTERVAL_INFINITY,
            multiply_intervals((struct interval){-second.high, first.high}, factor).high};
    }
    default:
        return get_unlimited_interval();
    }
}

struct interval compute_atom_interval(const struct atom *atom)
{
    if (atom->kind < ATOM_PHI || (atom->kind > ATOM_ALIAS && atom->kind < ATOM_EXTEND) ||
        atom->kind == ATOM_LOOP_PHI)
        return atom->range;
    struct interval first = get_interval(atom->operands[0]);
    struct interval second = get_interval(atom->operands[1]);
    switch (atom->kind) {
    case ATOM_PHI:
        return compute_phi_interval(atom);
    case ATOM_ALIAS:
        return first;
    case ATOM_EXTEND:
    case ATOM_LOW_BITS:
        return get_type_interval(atom->width, atom->is_signed);
    case ATOM_PRODUCT:
        return multiply_intervals(first, second);
    case ATOM_FLOOR:
        return compute_floor_interval(first, second);
    case ATOM_QUOTIENT:
    case ATOM_REMAINDER:
        return compute_division_interval(atom, first, second);
    case ATOM_MINIMUM:
    case ATOM_LEAST:
        return (struct interval){get_minimum(first.low, second.low),
                                 get_minimum(first.high, second.high)};
    case ATOM_AND:
        return compute_and_interval(first, second);
    case ATOM_XOR:
        return compute_bitwise_interval(first, second);
    case ATOM_POWER:
        return (struct interval){1, first.high >= 0 && first.high < 64
                                        ? (wide_integer)1 << (int)first.high
                                        : INTERVAL_INFINITY};
    case ATOM_SELECT:
        return join_intervals(second, get_interval(atom->operands[2]));
    case ATOM_NOT_POSITIVE:
    case ATOM_IS_ZERO:
        return (struct interval){0, 1};
    default:
        return compute_bound_interval(atom, first, second);
    }
}
