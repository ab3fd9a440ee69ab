/* Computes the slack of each kind of fact. */
#include "induction.h"
#include "prover.h"

/* Returns a check that the source is at least its unwrapped form, which is the excess. */
static struct form *require_source(struct prover *prover, const struct context *context,
                                   const struct fact *fact)
{
    return require_unwrapped(prover, context, fact->source, -1);
}

static struct form *find_nonzero_slack(struct prover *prover, const struct fact *fact)
{
    struct algebra *algebra = prover->algebra;
    struct form *bound = find_upper_bound(prover, fact->premises, fact->excess);
    if (is_constant(bound))
        bound = bound->constant == 0 ? make_constant(algebra, -1) : nullptr;
    else
        bound = derive_atom(algebra, ATOM_NONZERO_BOUND, bound, nullptr);
    return bound ? add_bounds(algebra, bound, require_exact(prover, fact->premises, fact->source))
                 : nullptr;
}

/* A negative operand of at least -`margin` would have an extension of more than the limit. The
 * margin covers a signed value with a small offset. */
static struct form *find_unsigned_slack(struct prover *prover, const struct fact *fact)
{
    struct algebra *algebra = prover->algebra;
    const struct atom *extension = fact->source->terms[0].atom;
    struct form *negated = negate_form(algebra, extension->operands[0]);
    wide_integer modulus = (wide_integer)1 << extension->width;
    wide_integer margin = modulus / 2 + modulus / 256;
    struct form *slack = require_at_most(prover, fact->premises, fact->limit, modulus - margin - 1);
    slack = add_bounds(algebra, slack, require_at_most(prover, fact->premises, negated, margin));
    return add_bounds(algebra, slack, require_unwrapped(prover, fact->premises, negated, -1));
}

/* By induction: if an iteration starts within `slack`, and its test does not wrap around, then the
 * next one starts within 0. */
static struct form *require_induction(struct prover *prover, const struct fact *fact,
                                      struct form *slack)
{
    if (!slack)
        return nullptr;
    const struct context *context =
        assume_bound(prover->facts, fact->premises, fact->excess, slack);
    return add_bounds(prover->algebra, slack, require_source(prover, context, fact));
}

static struct form *find_loop_slack(struct prover *prover, const struct fact *fact)
{
    struct form *first_excess = find_upper_bound(prover, fact->premises, fact->limit);
    return require_induction(
        prover, fact,
        make_greatest(prover->algebra, make_constant(prover->algebra, 0), first_excess));
}

/* Returns a check that `step` divides `form`. */
static struct form *require_multiple(struct prover *prover, const struct context *context,
                                     struct form *form, int64_t step)
{
    struct algebra *algebra = prover->algebra;
    unsigned zero_count = __builtin_ctzll(step);
    int64_t odd_factor = step >> zero_count;
    if (get_common_divisor(form) % odd_factor != 0 || form->constant % odd_factor != 0)
        return nullptr;
    return require_at_most(prover, context, make_low_bits(algebra, form, zero_count), 0);
}

/* The test must reach 0 exactly, and not step over it. */
static struct form *find_counted_slack(struct prover *prover, const struct fact *fact)
{
    struct algebra *algebra = prover->algebra;
    int64_t step = get_last_term(fact->source).coefficient;
    struct form *starts_before_end = require_at_most(prover, fact->premises, fact->limit, 0);
    struct form *slack = add_bounds(algebra, starts_before_end,
                                    require_multiple(prover, fact->premises, fact->limit, step));
    return add_bounds(algebra, slack, require_source(prover, fact->premises, fact));
}

static struct form *require_trip_count(struct prover *prover, const struct fact *fact)
{
    struct algebra *algebra = prover->algebra;
    const struct trip_count *trips = fact->trips;
    struct form *checks =
        require_at_most(prover, fact->premises, negate_form(algebra, trips->stride), -1);
    checks = add_bounds(
        algebra, checks,
        require_at_most(prover, fact->premises, negate_form(algebra, trips->distance), 0));
    checks = add_bounds(algebra, checks, require_exact(prover, fact->premises, trips->stride));
    return add_bounds(algebra, checks, require_exact(prover, fact->premises, trips->distance));
}

/* The counter is less than the count, which is at most `last` + 1. */
static struct form *find_remainder_slack(struct prover *prover, const struct fact *fact)
{
    struct form *slack = require_at_most(prover, fact->premises, fact->limit, 0);
    return add_bounds(prover->algebra, slack, require_trip_count(prover, fact));
}

/* A multiple of the factor of iterations is left, so whenever one is left, `factor` are. */
static struct form *find_main_loop_slack(struct prover *prover, const struct fact *fact)
{
    struct form *negated_last = negate_form(prover->algebra, fact->trips->last);
    struct form *slack =
        require_at_most(prover, fact->premises, negated_last, 1 - fact->trips->factor);
    return require_induction(prover, fact,
                             add_bounds(prover->algebra, slack, require_trip_count(prover, fact)));
}

static struct form *find_slack(struct prover *prover, const struct fact *fact)
{
    const struct context *premises = fact->premises;
    struct form *bound;
    switch (fact->kind) {
    case FACT_ASSUMED:
        return fact->source;
    case FACT_GUARD:
        return require_source(prover, premises, fact);
    case FACT_NONZERO:
        return find_nonzero_slack(prover, fact);
    case FACT_UNSIGNED:
        return find_unsigned_slack(prover, fact);
    case FACT_DIVIDEND:
        bound = find_upper_bound(prover, premises, fact->limit);
        return add_bounds(prover->algebra, bound, require_source(prover, premises, fact));
    case FACT_LOOP:
        return find_loop_slack(prover, fact);
    case FACT_COUNTER:
        bound = find_upper_bound(prover, premises, fact->source);
        return make_quotient_bound(prover->algebra, bound,
                                   find_bounds(prover, premises, fact->limit));
    case FACT_COUNTED:
        return find_counted_slack(prover, fact);
    case FACT_REMAINDER:
        return find_remainder_slack(prover, fact);
    case FACT_MAIN_LOOP:
        return find_main_loop_slack(prover, fact);
    default:
        return nullptr;
    }
}

struct form *get_fact_bound(struct prover *prover, struct fact *fact)
{
    struct algebra *algebra = prover->algebra;
    if (!start_bound(prover, &fact->cache))
        return fact->cache.bound;
    struct form *varying = get_terms_from(algebra, fact->excess, POSITION_ENTRY);
    struct form *bound = add_bounds(algebra, find_slack(prover, fact),
                                    subtract_forms(algebra, varying, fact->excess));
    return finish_bound(prover, &fact->cache,
                        make_floor(algebra, bound, get_common_divisor(varying)));
}
