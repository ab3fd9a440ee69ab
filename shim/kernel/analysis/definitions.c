/* Bounds a form by what the definition of its last atom implies. */
#include "induction.h"
#include "prover.h"

/* A wider mask only clears a sign or a tag, and is no useful bound. */
constexpr unsigned MAX_MASK_WIDTH = 24;

/* One step: `direction` is to be bounded, and `atom` is its last one. */
struct step {
    struct prover *prover;
    struct algebra *algebra;
    const struct context *context;
    struct form *direction;
    const struct atom *atom;
    int64_t sign; /* of the atom's coefficient */
};

static struct form *bound_form(const struct step *step, struct form *form, int64_t sign)
{
    return find_upper_bound(step->prover, step->context, scale_form(step->algebra, form, sign));
}

static struct form *require_nonnegative(const struct step *step, struct form *form)
{
    return require_at_most(step->prover, step->context, negate_form(step->algebra, form), 0);
}

static struct form *bound_replaced(const struct step *step, const struct context *context,
                                   struct form *replacement)
{
    return find_upper_bound(
        step->prover, context,
        substitute_atom(step->algebra, step->direction, step->atom, replacement));
}

/* Replaces every phi of the edge's target. */
static struct form *substitute_edge(const struct step *step, const struct edge *edge)
{
    struct form *result = step->direction;
    for (size_t index = 0; index < step->direction->term_count; index++) {
        const struct atom *phi = step->direction->terms[index].atom;
        for (unsigned input = 0; phi->kind == ATOM_PHI && input < phi->input_count; input++) {
            if (phi->inputs[input].edge == edge)
                result = substitute_atom(step->algebra, result, phi, phi->inputs[input].value);
        }
    }
    return result;
}

static struct form *bound_phi(const struct step *step)
{
    struct fact_table *facts = step->prover->facts;
    struct form *result = nullptr;
    for (unsigned index = 0; index < step->atom->input_count; index++) {
        const struct edge *edge = step->atom->inputs[index].edge;
        const struct context *context = get_edge_context(facts, edge);
        struct form *reachability = get_reachability(
            facts, context, facts->block_contexts[edge->target->dominator->position]);
        struct form *bound = find_upper_bound(step->prover, context, substitute_edge(step, edge));
        if (!bound)
            return nullptr;
        bound = make_if_reached(step->algebra, reachability, bound);
        result = index == 0 ? bound : make_greatest(step->algebra, result, bound);
    }
    return result;
}

static struct form *bound_arm(const struct step *step, struct form *predicate, struct form *value)
{
    struct fact_table *facts = step->prover->facts;
    const struct context *context = assume_predicate(facts, step->context, predicate);
    struct form *bound = bound_replaced(step, context, value);
    return bound ? make_if_reached(step->algebra, get_reachability(facts, context, step->context),
                                   bound)
                 : nullptr;
}

static struct form *bound_select(const struct step *step)
{
    struct form *const *operands = step->atom->operands;
    struct form *bound = bound_arm(step, operands[0], operands[1]);
    if (!bound)
        return nullptr;
    return make_greatest(
        step->algebra, bound,
        bound_arm(step, negate_predicate(step->algebra, operands[0]), operands[2]));
}

static struct form *bound_minimum(const struct step *step)
{
    struct form *first = bound_replaced(step, step->context, step->atom->operands[0]);
    struct form *second = bound_replaced(step, step->context, step->atom->operands[1]);
    return (step->sign > 0 ? make_least : make_greatest)(step->algebra, first, second);
}

/* With a `hypothesis`, assumes that it bounds the phi in the current iteration. */
static struct form *bound_back_edges(const struct step *step, struct form *hypothesis)
{
    struct fact_table *facts = step->prover->facts;
    const struct atom *phi = step->atom;
    struct form *result = nullptr;
    for (unsigned index = 0; index < phi->input_count && (index == 0 || result); index++) {
        const struct context *context = assume_bound(
            facts, get_edge_context(facts, phi->inputs[index].edge), step->direction, hypothesis);
        struct form *value =
            make_extension(step->algebra, phi->inputs[index].value, phi->width, true);
        struct form *bound =
            find_upper_bound(step->prover, context, scale_form(step->algebra, value, step->sign));
        result = index == 0 ? bound : make_greatest(step->algebra, result, bound);
    }
    return result;
}

static struct form *compute_loop_phi_bound(const struct step *step)
{
    struct algebra *algebra = step->algebra;
    const struct atom *phi = step->atom;
    if (match_atom(phi->operands[0], ATOM_UNDEFINED))
        return nullptr;
    struct form *initial = make_extension(algebra, phi->operands[0], phi->width, true);
    struct form *first = find_upper_bound(
        step->prover, step->prover->facts->block_contexts[phi->position - POSITION_ENTRY],
        scale_form(algebra, initial, step->sign));
    if (!first)
        return nullptr;
    struct form *direct = make_greatest(algebra, first, bound_back_edges(step, nullptr));
    return make_least(algebra, direct,
                      derive_atom(algebra, ATOM_INDUCTIVE, first, bound_back_edges(step, first)));
}

/* The result holds in every context. */
static struct form *bound_loop_phi(const struct step *step)
{
    struct prover *prover = step->prover;
    struct cached_bound *cache = map_insert(step->algebra->workspace, &prover->cache, step->atom,
                                            make_pointer_key(step->direction), sizeof *cache);
    if (!start_bound(prover, cache))
        return cache->bound;
    prover->open_phi_count++;
    finish_bound(prover, cache, compute_loop_phi_bound(step));
    prover->open_phi_count--;
    prover->generation++;
    cache->generation = 0;
    return cache->bound;
}

/* For a constant d, x - d * floor(x / d) is at least 0 and less than d. */
static struct form *bound_constant_floor(const struct step *step)
{
    struct algebra *algebra = step->algebra;
    int64_t divisor = step->atom->operands[1]->constant;
    struct form *known = combine_forms(algebra, step->atom->form, step->sign * divisor,
                                       step->atom->operands[0], -step->sign);
    return eliminate_atom(step->prover, step->context, step->direction, step->atom, known,
                          make_constant(algebra, step->sign > 0 ? 0 : divisor - 1));
}

static struct form *bound_low_bits(const struct step *step)
{
    struct algebra *algebra = step->algebra;
    struct form *operand = step->atom->operands[0];
    if (step->atom->width > MAX_MASK_WIDTH) {
        wide_integer limit = step->sign > 0 ? 0 : step->atom->range.high;
        struct form *check = require_at_most(step->prover, step->context,
                                             scale_form(algebra, operand, -step->sign), limit);
        return check ? add_bounds(algebra, check, bound_replaced(step, step->context, operand))
                     : nullptr;
    }
    int64_t modulus = (int64_t)1 << step->atom->width;
    return bound_replaced(
        step, step->context,
        combine_forms(algebra, operand, 1, make_floor(algebra, operand, modulus), -modulus));
}

static struct form *bound_product(const struct step *step)
{
    struct bound_pair first = find_bounds(step->prover, step->context, step->atom->operands[0]);
    struct bound_pair second = find_bounds(step->prover, step->context, step->atom->operands[1]);
    if (step->sign < 0)
        first = (struct bound_pair){first.negated, first.upper};
    return make_product_bound(step->algebra, first, second);
}

/* A floor is at most the quotient, and its negation at most that of the dividend rounded up. */
static struct form *bound_quotient(const struct step *step)
{
    struct algebra *algebra = step->algebra;
    struct form *dividend = scale_form(algebra, step->atom->operands[0], step->sign);
    struct form *divisor = step->atom->operands[1];
    if (step->atom->kind == ATOM_FLOOR && step->sign < 0)
        dividend = add_constant(algebra, add_forms(algebra, dividend, divisor), -1);
    struct form *bound = bound_form(step, dividend, 1);
    return make_quotient_bound(algebra, bound, find_bounds(step->prover, step->context, divisor));
}

/* A remainder has the sign of the dividend. A dividend of unknown sign is taken as unbounded. */
static struct form *bound_remainder(const struct step *step)
{
    struct algebra *algebra = step->algebra;
    struct form *divisor = step->atom->operands[1];
    struct form *bound = bound_form(step, step->atom->operands[0], step->sign);
    bound = make_greatest(algebra, make_constant(algebra, 0), bound);
    if (step->sign > 0)
        bound = make_least(algebra, bound, add_constant(algebra, bound_form(step, divisor, 1), -1));
    return add_bounds(algebra, bound,
                      require_nonnegative(step, add_constant(algebra, divisor, -1)));
}

/* A nonnegative operand makes the result nonnegative, and at most that operand. */
static struct form *bound_and(const struct step *step)
{
    struct form *best = nullptr;
    for (int index = 0; index < 2; index++) {
        struct form *operand = step->atom->operands[index];
        struct form *bound = require_nonnegative(step, operand);
        if (bound && step->sign > 0)
            bound = add_bounds(step->algebra, bound, bound_replaced(step, step->context, operand));
        else if (bound)
            bound =
                add_bounds(step->algebra, bound,
                           bound_replaced(step, step->context, make_constant(step->algebra, 0)));
        best = make_least(step->algebra, best, bound);
    }
    return best;
}

static struct form *bound_xor(const struct step *step)
{
    struct algebra *algebra = step->algebra;
    struct form *const *operands = step->atom->operands;
    struct form *checks = require_nonnegative(step, operands[0]);
    checks = checks ? add_bounds(algebra, checks, require_nonnegative(step, operands[1])) : nullptr;
    if (!checks || step->sign < 0)
        return checks;
    struct form *largest = bound_form(step, operands[0], 1);
    largest = make_greatest(algebra, largest, bound_form(step, operands[1], 1));
    return add_bounds(algebra, checks, derive_atom(algebra, ATOM_FILL_BITS, largest, nullptr));
}

static struct form *bound_index(const struct step *step, enum atom_kind size_kind)
{
    if (step->sign < 0)
        return make_constant(step->algebra, 0);
    return add_constant(step->algebra, make_dimension(step->algebra, size_kind, step->atom->offset),
                        -1);
}

/* Uses the atom's interval if that is small, and is more than that of loaded data. */
static struct form *bound_by_interval(const struct step *step)
{
    const struct atom *atom = step->atom;
    wide_integer limit = step->sign > 0 ? atom->range.high : -atom->range.low;
    bool is_small = atom->kind == ATOM_OPAQUE ? limit <= 1 : limit < 1 << MAX_MASK_WIDTH;
    return is_small && limit > INT64_MIN && atom->kind != ATOM_LOOP_PHI
               ? make_constant(step->algebra, (int64_t)limit)
               : nullptr;
}

/* For a direction that has one atom. */
static struct form *bound_single_atom(const struct step *step)
{
    switch (step->atom->kind) {
    case ATOM_THREAD_INDEX:
        return bound_index(step, ATOM_BLOCK_SIZE);
    case ATOM_BLOCK_INDEX:
        return bound_index(step, ATOM_GRID_SIZE);
    case ATOM_LOOP_PHI:
        return bound_loop_phi(step);
    case ATOM_PRODUCT:
        return bound_product(step);
    case ATOM_FLOOR:
        return is_constant(step->atom->operands[1]) ? bound_by_interval(step)
                                                    : bound_quotient(step);
    case ATOM_QUOTIENT:
        return bound_quotient(step);
    case ATOM_REMAINDER:
        return bound_remainder(step);
    case ATOM_XOR:
        return make_least(step->algebra, bound_by_interval(step), bound_xor(step));
    case ATOM_POWER:
        return step->sign < 0 ? make_constant(step->algebra, -1)
                              : derive_atom(step->algebra, ATOM_POWER,
                                            bound_form(step, step->atom->operands[0], 1), nullptr);
    case ATOM_PHI:
    case ATOM_SELECT:
    case ATOM_MINIMUM:
        return nullptr;
    default:
        return bound_by_interval(step);
    }
}

/* Replaces the atom by its operands, which can cancel against the other terms. */
static struct form *bound_by_substitution(const struct step *step)
{
    switch (step->atom->kind) {
    case ATOM_PHI:
        return bound_phi(step);
    case ATOM_SELECT:
        return bound_select(step);
    case ATOM_MINIMUM:
        return bound_minimum(step);
    case ATOM_FLOOR:
        return is_constant(step->atom->operands[1]) ? bound_constant_floor(step) : nullptr;
    case ATOM_LOW_BITS:
        return bound_low_bits(step);
    case ATOM_AND:
        return bound_and(step);
    default:
        return nullptr;
    }
}

static bool is_related_to_other_terms(const struct step *step)
{
    for (size_t index = 0; index + 1 < step->direction->term_count; index++) {
        if (step->direction->terms[index].atom->leaf_mask & step->atom->leaf_mask)
            return true;
    }
    return step->atom->kind == ATOM_PHI || step->atom->kind == ATOM_SELECT;
}

struct form *apply_definition(struct prover *prover, const struct context *context,
                              struct form *direction)
{
    struct term term = get_last_term(direction);
    struct step step = {prover,    prover->algebra, context,
                        direction, term.atom,       term.coefficient > 0 ? 1 : -1};
    if (direction->term_count > 1)
        return is_related_to_other_terms(&step) ? bound_by_substitution(&step) : nullptr;
    struct form *bound = bound_single_atom(&step);
    return make_least(prover->algebra, bound, bound_by_substitution(&step));
}
