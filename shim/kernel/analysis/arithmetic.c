#include "arithmetic.h"

/* A mask of at most this many bits selects a field, such as the remainder of an unrolled loop. */
constexpr unsigned MAX_FIELD_WIDTH = 8;

/* Limits how many nested extensions one reduction removes. */
constexpr unsigned MAX_REDUCTION_STEPS = 32;

static int64_t truncate_integer(int64_t value, unsigned width)
{
    return (int64_t)((uint64_t)value << (64 - width)) >> (64 - width);
}

/* Returns an atom of `form` that has the same low `width` bits as its operand, or NULL. */
static const struct atom *find_wider_extension(const struct form *form, unsigned width)
{
    for (size_t index = 0; form && index < form->term_count; index++) {
        const struct atom *atom = form->terms[index].atom;
        if ((atom->kind == ATOM_EXTEND || atom->kind == ATOM_LOW_BITS) && atom->width >= width)
            return atom;
    }
    return nullptr;
}

/* Keeps the sign of a value that is no multiple of 2^width, and is of moderate size. */
static int64_t reduce_integer(int64_t value, unsigned width)
{
    int64_t low_bits = truncate_integer(value, width);
    return width >= 16 || low_bits == 0 ? low_bits : value;
}

struct form *reduce_form(struct algebra *algebra, struct form *form, unsigned width)
{
    const struct atom *atom;
    for (unsigned step = 0;
         step < MAX_REDUCTION_STEPS && (atom = find_wider_extension(form, width)); step++)
        form = substitute_atom(algebra, form, atom, atom->operands[0]);
    if (!form || width >= 64)
        return form;
    bool is_changed = reduce_integer(form->constant, width) != form->constant;
    for (size_t index = 0; index < form->term_count; index++) {
        struct term term = form->terms[index];
        algebra->buffer[index] = (struct term){term.atom, reduce_integer(term.coefficient, width)};
        is_changed |= algebra->buffer[index].coefficient != term.coefficient;
    }
    return is_changed ? make_form(algebra, reduce_integer(form->constant, width), algebra->buffer,
                                  form->term_count)
                      : form;
}

static struct form *make_truncation(struct algebra *algebra, enum atom_kind kind, struct form *form,
                                    unsigned width, bool is_signed)
{
    struct interval type = get_type_interval(width, is_signed);
    if (is_within(get_interval(form), type))
        return form;
    form = reduce_form(algebra, form, width);
    struct interval range = get_interval(form);
    wide_integer modulus = type.high - type.low + 1;
    wide_integer wrap_count = divide_down(range.low - type.low, modulus);
    if (wrap_count == divide_down(range.high - type.low, modulus) &&
        (wrap_count == 0 || width < 64))
        return add_constant(algebra, form, -wrap_count * modulus);
    return intern_atom(algebra, &(struct atom){kind, width, is_signed, .operands = {form}});
}

struct form *make_extension(struct algebra *algebra, struct form *form, unsigned width,
                            bool is_signed)
{
    return make_truncation(algebra, ATOM_EXTEND, form, width, is_signed);
}

struct form *make_low_bits(struct algebra *algebra, struct form *form, unsigned width)
{
    return width != 0 ? make_truncation(algebra, ATOM_LOW_BITS, form, width, false)
                      : make_constant(algebra, 0);
}

/* Orders the operands, so that the atom is unique. */
static struct form *derive_commutative(struct algebra *algebra, enum atom_kind kind,
                                       struct form *first, struct form *second)
{
    if (!first || !second)
        return nullptr;
    return first->number <= second->number ? derive_atom(algebra, kind, first, second)
                                           : derive_atom(algebra, kind, second, first);
}

/* Returns the factor that leaves terms without a common divisor, of which the last is positive. */
static int64_t get_signed_divisor(const struct form *form)
{
    return get_last_term(form).coefficient < 0 ? -get_common_divisor(form)
                                               : get_common_divisor(form);
}

/* (p x + q)(r y + s) is p r (x y) + s (p x + q) + q r y. */
struct form *make_product(struct algebra *algebra, struct form *first, struct form *second)
{
    if (!first || !second)
        return nullptr;
    if (is_constant(first) || is_constant(second))
        return is_constant(first) ? scale_form(algebra, second, first->constant)
                                  : scale_form(algebra, first, second->constant);
    int64_t first_scale = get_signed_divisor(first), second_scale = get_signed_divisor(second);
    struct form *first_core = divide_terms(algebra, first, first_scale);
    struct form *second_core = divide_terms(algebra, second, second_scale);
    struct form *core = derive_commutative(algebra, ATOM_PRODUCT, first_core, second_core);
    core = combine_forms(algebra, core, first_scale, second_core, first->constant);
    return combine_forms(algebra, core, second_scale, first, second->constant);
}

/* Returns (x / divisor) * divisor as x minus the remainder, or NULL for any other product. */
static struct form *undo_quotient(struct algebra *algebra, struct form *quotient,
                                  struct form *divisor, unsigned width)
{
    const struct atom *atom = match_atom(quotient, ATOM_QUOTIENT);
    if (!atom || reduce_form(algebra, atom->operands[1], width) != divisor)
        return nullptr;
    return subtract_forms(algebra, atom->operands[0],
                          make_division(algebra, ATOM_REMAINDER, atom->operands[0],
                                        atom->operands[1], atom->width, atom->is_signed));
}

struct form *make_wrapping_product(struct algebra *algebra, struct form *first, struct form *second,
                                   unsigned width)
{
    first = reduce_form(algebra, first, width);
    second = reduce_form(algebra, second, width);
    struct form *product = undo_quotient(algebra, first, second, width);
    if (!product)
        product = undo_quotient(algebra, second, first, width);
    return product ? product : make_product(algebra, first, second);
}

/* Moves what the divisor divides, and every check, out of `*dividend` into the result. */
static struct form *extract_multiples(struct algebra *algebra, struct form **dividend,
                                      int64_t divisor)
{
    struct form *quotient = divide_terms(algebra, *dividend, divisor);
    struct form *rest = combine_forms(algebra, *dividend, 1, quotient, -divisor);
    for (size_t index = 0; index < (*dividend)->term_count; index++) {
        struct atom *atom = (*dividend)->terms[index].atom;
        if (atom->kind == ATOM_CHECK) {
            quotient = add_forms(algebra, quotient, atom->form);
            rest = subtract_forms(algebra, rest, atom->form);
        }
    }
    *dividend = rest;
    return quotient;
}

static struct form *derive_floor(struct algebra *algebra, struct form *dividend, int64_t divisor)
{
    if (!dividend)
        return nullptr;
    struct interval range = get_interval(dividend);
    if (divide_down(range.low, divisor) == divide_down(range.high, divisor))
        return add_constant(algebra, make_constant(algebra, 0), divide_down(range.low, divisor));
    int64_t factor = compute_gcd(get_common_divisor(dividend), divisor);
    dividend = add_constant(algebra, divide_terms(algebra, dividend, factor),
                            divide_down(dividend->constant, factor));
    divisor /= factor;
    const struct atom *inner = match_atom(dividend, ATOM_FLOOR);
    int64_t total_divisor;
    if (inner && is_constant(inner->operands[1]) &&
        !__builtin_mul_overflow(inner->operands[1]->constant, divisor, &total_divisor))
        return derive_atom(algebra, ATOM_FLOOR, inner->operands[0],
                           make_constant(algebra, total_divisor));
    return derive_atom(algebra, ATOM_FLOOR, dividend, make_constant(algebra, divisor));
}

struct form *make_floor(struct algebra *algebra, struct form *dividend, int64_t divisor)
{
    if (!dividend || divisor == 1)
        return dividend;
    struct form *quotient = extract_multiples(algebra, &dividend, divisor);
    return add_forms(algebra, quotient, derive_floor(algebra, dividend, divisor));
}

struct form *make_power(struct algebra *algebra, struct form *count)
{
    if (!is_constant(count))
        return derive_atom(algebra, ATOM_POWER, count, nullptr);
    return count->constant >= 0 && count->constant < 63
               ? make_constant(algebra, (int64_t)1 << count->constant)
               : nullptr;
}

struct form *make_right_shift(struct algebra *algebra, struct form *form, struct form *count)
{
    if (is_constant(count) && count->constant >= 63 && count->constant <= 64) {
        form = make_floor(algebra, form, (int64_t)1 << 32);
        count = add_constant(algebra, count, -32);
    }
    struct form *divisor = make_power(algebra, count);
    return is_constant(divisor) ? make_floor(algebra, form, divisor->constant)
                                : derive_atom(algebra, ATOM_FLOOR, form, divisor);
}

struct form *make_division(struct algebra *algebra, enum atom_kind kind, struct form *dividend,
                           struct form *divisor, unsigned width, bool is_signed)
{
    dividend = make_extension(algebra, dividend, width, is_signed);
    divisor = make_extension(algebra, divisor, width, is_signed);
    return intern_atom(algebra,
                       &(struct atom){kind, width, is_signed, .operands = {dividend, divisor}});
}

struct form *make_minimum(struct algebra *algebra, struct form *first, struct form *second)
{
    struct interval difference = get_difference_interval(first, second);
    return difference.high <= 0  ? first
           : difference.low >= 0 ? second
                                 : derive_commutative(algebra, ATOM_MINIMUM, first, second);
}

struct form *make_maximum(struct algebra *algebra, struct form *first, struct form *second)
{
    return negate_form(
        algebra, make_minimum(algebra, negate_form(algebra, first), negate_form(algebra, second)));
}

struct form *make_select(struct algebra *algebra, struct form *predicate, struct form *if_true,
                         struct form *if_false)
{
    if (is_constant(predicate) || if_true == if_false)
        return equals_constant(predicate, 0) ? if_false : if_true;
    if (is_constant(if_true) && is_constant(if_false)) {
        wide_integer difference = (wide_integer)if_true->constant - if_false->constant;
        if (difference == 1 || difference == -1)
            return combine_forms(algebra, predicate, (int64_t)difference, if_false, 1);
    }
    return intern_atom(algebra,
                       &(struct atom){ATOM_SELECT, .operands = {predicate, if_true, if_false}});
}

/* Returns the `count` bits from bit `start` of a value of `width` bits, in their position. */
static struct form *select_field(struct algebra *algebra, struct form *form, unsigned start,
                                 unsigned count, unsigned width)
{
    int64_t scale = (int64_t)1 << start;
    if ((form->constant | get_common_divisor(form)) % scale != 0)
        form = make_extension(algebra, form, width, false);
    return scale_form(algebra, make_low_bits(algebra, make_floor(algebra, form, scale), count),
                      scale);
}

/* Returns NULL unless the bits of `mask` are contiguous. */
static struct form *apply_contiguous_mask(struct algebra *algebra, struct form *form, uint64_t mask,
                                          unsigned width)
{
    mask &= UINT64_MAX >> (64 - width);
    if (mask == 0)
        return make_constant(algebra, 0);
    unsigned low = __builtin_ctzll(mask), high = 64 - __builtin_clzll(mask);
    if ((unsigned)__builtin_popcountll(mask) != high - low)
        return nullptr;
    if (low != 0 && high - low <= MAX_FIELD_WIDTH && high < width && high < 32)
        return select_field(algebra, form, low, high - low, width);
    return subtract_forms(algebra, high == width ? form : make_low_bits(algebra, form, high),
                          make_low_bits(algebra, form, low));
}

/* Returns NULL unless the form of `mask` makes the result simpler than an ATOM_AND. */
static struct form *apply_mask(struct algebra *algebra, struct form *form, struct form *mask,
                               unsigned width)
{
    if (is_constant(mask))
        return apply_contiguous_mask(algebra, form, mask->constant, width);
    struct interval range = get_interval(mask);
    if (is_within(range, (struct interval){-1, 0}))
        return make_select(algebra, make_not_positive(algebra, add_constant(algebra, mask, 1)),
                           form, make_constant(algebra, 0));
    uint64_t bits = form->constant | get_common_divisor(form);
    return range.low >= 0 && range.high < (bits & -bits) ? make_constant(algebra, 0) : nullptr;
}

struct form *make_and(struct algebra *algebra, struct form *first, struct form *second,
                      unsigned width)
{
    if (!first || !second || first == second)
        return first == second ? first : nullptr;
    struct form *result = apply_mask(algebra, first, second, width);
    if (result || (result = apply_mask(algebra, second, first, width)))
        return result;
    if (width == 1)
        return derive_commutative(algebra, ATOM_AND, first, second);
    return derive_commutative(algebra, ATOM_AND, make_extension(algebra, first, width, true),
                              make_extension(algebra, second, width, true));
}

struct form *make_or(struct algebra *algebra, struct form *first, struct form *second,
                     unsigned width)
{
    if (width == 1)
        return negate_predicate(algebra, make_and(algebra, negate_predicate(algebra, first),
                                                  negate_predicate(algebra, second), 1));
    return subtract_forms(algebra, add_forms(algebra, first, second),
                          make_and(algebra, first, second, width));
}

struct form *make_xor(struct algebra *algebra, struct form *first, struct form *second,
                      unsigned width)
{
    if (equals_constant(first, 0) || equals_constant(second, 0))
        return add_forms(algebra, first, second);
    if (equals_constant(second, 1) && is_boolean(first))
        return negate_predicate(algebra, first);
    return derive_commutative(algebra, ATOM_XOR, make_extension(algebra, first, width, width != 1),
                              make_extension(algebra, second, width, width != 1));
}

struct form *negate_predicate(struct algebra *algebra, struct form *predicate)
{
    return add_constant(algebra, negate_form(algebra, predicate), 1);
}

/* The two senses of a comparison share an atom. */
struct form *make_not_positive(struct algebra *algebra, struct form *form)
{
    struct interval range = get_interval(form);
    if (range.high <= 0 || range.low > 0)
        return make_constant(algebra, range.high <= 0);
    if (!form || is_boolean(form))
        return negate_predicate(algebra, form);
    if (get_last_term(form).coefficient > 0)
        return derive_atom(algebra, ATOM_NOT_POSITIVE, form, nullptr);
    struct form *opposite = add_constant(algebra, negate_form(algebra, form), 1);
    return negate_predicate(algebra, derive_atom(algebra, ATOM_NOT_POSITIVE, opposite, nullptr));
}

/* Rewrites a test for a field of all ones as a test of the field after an increment. */
static struct form *normalize_field_test(struct algebra *algebra, struct form *form, unsigned width)
{
    if (!form || form->term_count != 1 ||
        !is_within(get_interval(form), get_type_interval(width, true)))
        return form;
    struct term term = form->terms[0];
    if (term.atom->kind != ATOM_LOW_BITS || term.atom->width > MAX_FIELD_WIDTH ||
        term.atom->width >= width || form->constant != -term.coefficient * term.atom->range.high)
        return form;
    return make_low_bits(algebra, add_constant(algebra, term.atom->operands[0], 1),
                         term.atom->width);
}

struct form *make_is_zero(struct algebra *algebra, struct form *form, unsigned width)
{
    if (!is_within(get_interval(form), (struct interval){-1, 1}))
        form = normalize_field_test(algebra, reduce_form(algebra, form, width), width);
    struct interval range = get_interval(form);
    if (is_constant(form))
        return make_constant(algebra, truncate_integer(form->constant, width) == 0);
    if (is_within(range, (struct interval){0, 1}))
        return negate_predicate(algebra, form);
    if (is_within(range, (struct interval){-1, 0}))
        return add_constant(algebra, form, 1);
    return intern_atom(algebra, &(struct atom){ATOM_IS_ZERO, width, .operands = {form}});
}
