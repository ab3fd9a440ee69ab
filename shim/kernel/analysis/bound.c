#include "bound.h"

/* A check leaves space for the additions that its operand can have saved. */
constexpr int64_t MAX_CHECK_LIMIT = (int64_t)1 << 62;

/* Checks against a large limit ignore offsets up to this, so that they share an atom. */
constexpr int64_t CHECK_MARGIN = 1 << 16;

/* An atom that is infinite in every launch. */
static struct form *make_infinity(struct algebra *algebra)
{
    return derive_atom(algebra, ATOM_CHECK, make_constant(algebra, 1), nullptr);
}

static struct form *shorten_bound(struct algebra *algebra, struct form *bound)
{
    if (!bound || bound->term_count <= MAX_TERM_COUNT / 2)
        return bound;
    struct form *sum = derive_atom(algebra, ATOM_SUM, get_terms_from(algebra, bound, 0), nullptr);
    return add_constant(algebra, sum, bound->constant);
}

struct form *add_bounds(struct algebra *algebra, struct form *first, struct form *second)
{
    if (!first || !second)
        return nullptr;
    return add_forms(algebra, shorten_bound(algebra, first), shorten_bound(algebra, second));
}

/* Returns the terms that `first` and `second` share, or with a NULL `second` the checks. */
static struct form *select_terms(struct algebra *algebra, const struct form *first,
                                 const struct form *second)
{
    size_t count = 0;
    for (size_t index = 0; index < first->term_count; index++) {
        struct term term = first->terms[index];
        if (second ? get_coefficient(second, term.atom) == term.coefficient
                   : term.atom->kind == ATOM_CHECK)
            algebra->buffer[count++] = term;
    }
    return make_form(algebra, 0, algebra->buffer, count);
}

struct form *make_check(struct algebra *algebra, struct form *bound, wide_integer limit)
{
    if (!bound)
        return nullptr;
    struct form *checks = select_terms(algebra, bound, nullptr);
    bound = subtract_forms(algebra, bound, checks);
    struct interval range = get_interval(bound);
    if (range.high <= limit || range.low > limit || !bound)
        return range.high <= limit ? checks : nullptr;
    if (limit >= 1 << 30 && bound->constant > -CHECK_MARGIN && bound->constant < CHECK_MARGIN)
        bound = add_constant(algebra, bound, CHECK_MARGIN - bound->constant);
    struct form *excess =
        add_constant(algebra, bound, limit < MAX_CHECK_LIMIT ? -limit : -MAX_CHECK_LIMIT);
    return add_bounds(algebra, checks, derive_atom(algebra, ATOM_CHECK, excess, nullptr));
}

static struct form *make_extremum(struct algebra *algebra, enum atom_kind kind, struct form *first,
                                  struct form *second)
{
    struct interval difference = get_difference_interval(first, second);
    if (difference.high <= 0 || difference.low >= 0)
        return (difference.high <= 0) == (kind == ATOM_LEAST) ? first : second;
    struct form *common =
        add_constant(algebra, select_terms(algebra, first, second), first->constant);
    struct form *extremum = derive_atom(algebra, kind, subtract_forms(algebra, first, common),
                                        subtract_forms(algebra, second, common));
    return add_bounds(algebra, common, extremum);
}

struct form *make_least(struct algebra *algebra, struct form *first, struct form *second)
{
    if (!first || !second)
        return first ? first : second;
    return make_extremum(algebra, ATOM_LEAST, first, second);
}

struct form *make_greatest(struct algebra *algebra, struct form *first, struct form *second)
{
    return first && second ? make_extremum(algebra, ATOM_GREATEST, first, second) : nullptr;
}

struct form *make_if_reached(struct algebra *algebra, struct form *reachability, struct form *bound)
{
    if (!reachability || is_nonnegative(reachability))
        return bound;
    return derive_atom(algebra, ATOM_IF_REACHED, reachability,
                       bound ? bound : make_infinity(algebra));
}

static bool is_never_positive(const struct form *bound)
{
    return get_interval(bound).high <= 0;
}

/* Returns whether the value is nonnegative, and its upper bound has only exact atoms. */
static bool has_exact_magnitude(struct bound_pair bounds)
{
    for (size_t index = 0; bounds.upper && index < bounds.upper->term_count; index++) {
        if (bounds.upper->terms[index].atom->kind >= ATOM_CHECK)
            return false;
    }
    return is_never_positive(bounds.negated) && is_nonnegative(bounds.upper);
}

struct form *make_product_bound(struct algebra *algebra, struct bound_pair first,
                                struct bound_pair second)
{
    /* With factors of opposite signs, only the two limits that are nearer to 0 matter. */
    if (is_never_positive(first.negated) && is_never_positive(second.upper) &&
        (equals_constant(first.negated, 0) || equals_constant(second.upper, 0)))
        return make_constant(algebra, 0);
    if (is_never_positive(first.upper) && is_never_positive(second.negated) &&
        (equals_constant(first.upper, 0) || equals_constant(second.negated, 0)))
        return make_constant(algebra, 0);
    if (has_exact_magnitude(first) && has_exact_magnitude(second))
        return make_product(algebra, first.upper, second.upper);
    struct atom key = {ATOM_PRODUCT_BOUND,
                       .operands = {first.upper, first.negated, second.upper, second.negated}};
    if ((!first.upper && !first.negated) || (!second.upper && !second.negated))
        return nullptr;
    for (unsigned index = 0; index < MAX_ATOM_OPERANDS; index++) {
        if (!key.operands[index])
            key.operands[index] = make_infinity(algebra);
    }
    return intern_atom(algebra, &key);
}

struct form *make_quotient_bound(struct algebra *algebra, struct form *dividend,
                                 struct bound_pair divisor)
{
    if (equals_constant(dividend, 0))
        return make_check(algebra, divisor.negated, -1);
    struct form *largest_divisor = divisor.upper ? divisor.upper : make_infinity(algebra);
    return intern_atom(algebra,
                       &(struct atom){ATOM_QUOTIENT_BOUND,
                                      .operands = {dividend, largest_divisor, divisor.negated}});
}
