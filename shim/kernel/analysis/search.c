#include "induction.h"
#include "prover.h"

/* A level takes about 500 bytes of stack. */
constexpr unsigned MAX_DEPTH = 48;

constexpr size_t MAX_QUERY_STEPS = 800;
constexpr size_t MAX_TOTAL_STEPS = 10'000;
constexpr size_t MAX_SEARCH_MEMORY = (size_t)12 << 20;

/* Limits on the facts that one step examines, and on those that it applies. */
constexpr unsigned MAX_EXAMINED_FACTS = 256;
constexpr unsigned MAX_APPLIED_FACTS = 6;

struct prover *create_prover(struct kernel *kernel)
{
    struct prover *prover = ALLOCATE(kernel->workspace, struct prover, 1);
    *prover = (struct prover){kernel->algebra, collect_facts(kernel), .generation = 1};
    return prover;
}

void start_query(struct prover *prover)
{
    bool has_budget = prover->step_count < MAX_TOTAL_STEPS &&
                      get_allocated_size(prover->algebra->workspace) < MAX_SEARCH_MEMORY;
    prover->step_limit = has_budget ? prover->step_count + MAX_QUERY_STEPS : 0;
}

/* A bound that is found while that of a loop phi is in progress lacks the latter. */
bool start_bound(struct prover *prover, struct cached_bound *cache)
{
    bool is_stale = cache->generation != 0 && cache->generation != prover->generation;
    if (cache->state == BOUND_IN_PROGRESS || (cache->state == BOUND_KNOWN && !is_stale) ||
        prover->depth >= MAX_DEPTH || prover->step_count >= prover->step_limit)
        return false;
    *cache = (struct cached_bound){.state = BOUND_IN_PROGRESS};
    prover->depth++;
    prover->step_count++;
    return true;
}

struct form *finish_bound(struct prover *prover, struct cached_bound *cache, struct form *bound)
{
    prover->depth--;
    *cache = (struct cached_bound){bound, BOUND_KNOWN,
                                   prover->open_phi_count != 0 ? prover->generation : 0};
    return bound;
}

struct form *eliminate_atom(struct prover *prover, const struct context *context, struct form *form,
                            const struct atom *atom, struct form *known, struct form *bound)
{
    struct algebra *algebra = prover->algebra;
    if (!known || !bound)
        return nullptr;
    int64_t own = llabs(get_coefficient(form, atom)), other = llabs(get_coefficient(known, atom));
    int64_t divisor = compute_gcd(own, other);
    if (own == 0 || other == 0)
        return nullptr;
    struct form *rest = find_upper_bound(
        prover, context, combine_forms(algebra, form, other / divisor, known, -(own / divisor)));
    return make_floor(algebra, add_bounds(algebra, rest, scale_form(algebra, bound, own / divisor)),
                      other / divisor);
}

/* A fact with a later atom is of use only if that atom's definition leads back to earlier ones. */
static bool is_applicable(const struct fact *fact, struct term term)
{
    int64_t coefficient = fact->direction ? get_coefficient(fact->direction, term.atom) : 0;
    if (coefficient == 0 || (coefficient > 0) != (term.coefficient > 0))
        return false;
    const struct atom *last = get_last_term(fact->direction).atom;
    return last == term.atom || last->kind == ATOM_PHI ||
           (last->kind >= ATOM_LOW_BITS && last->kind != ATOM_PRODUCT);
}

/* Applies the facts about sums, or those about the last atom alone. */
static struct form *apply_facts(struct prover *prover, const struct context *context,
                                struct form *direction, bool uses_sums)
{
    struct term term = get_last_term(direction);
    struct form *best = nullptr;
    unsigned examined_count = 0, applied_count = 0;
    for (const struct context *node = context;
         node && examined_count < MAX_EXAMINED_FACTS && applied_count < MAX_APPLIED_FACTS;
         node = node->parent, examined_count++) {
        struct fact *fact = node->fact;
        if (!is_applicable(fact, term) || (fact->direction->term_count > 1) != uses_sums)
            continue;
        applied_count++;
        best = make_least(prover->algebra, best,
                          eliminate_atom(prover, context, direction, term.atom, fact->direction,
                                         get_fact_bound(prover, fact)));
    }
    charge_work(prover->algebra->workspace, examined_count);
    return best;
}

/* Returns two entries: for bound_unit, and for bound_direction. */
static struct cached_bound *find_cache(struct prover *prover, const struct context *context,
                                       const struct form *direction)
{
    return map_insert(prover->algebra->workspace, &prover->cache, context,
                      make_pointer_key(direction), 2 * sizeof(struct cached_bound));
}

/* Bounds an atom, or its negation, without the facts that relate it to others. */
static struct form *bound_unit(struct prover *prover, const struct context *context,
                               struct form *unit)
{
    struct algebra *algebra = prover->algebra;
    struct cached_bound *cache = &find_cache(prover, context, unit)[0];
    if (!start_bound(prover, cache))
        return cache->bound;
    struct form *best = apply_facts(prover, context, unit, false);
    best = make_least(algebra, best, apply_definition(prover, context, unit));
    if (get_interval(unit).high <= 0)
        best = make_least(algebra, best, make_constant(algebra, 0));
    return finish_bound(prover, cache, best);
}

/* `direction` is unwrapped, and has only varying terms, without a common divisor. */
static struct form *bound_direction(struct prover *prover, const struct context *context,
                                    struct form *direction)
{
    struct algebra *algebra = prover->algebra;
    while (context && context->fact->kind == FACT_REACHABILITY)
        context = context->parent;
    struct cached_bound *cache = &find_cache(prover, context, direction)[1];
    if (!start_bound(prover, cache))
        return cache->bound;
    struct term term = get_last_term(direction);
    struct form *unit = scale_form(algebra, term.atom->form, term.coefficient > 0 ? 1 : -1);
    struct form *best = apply_facts(prover, context, direction, true);
    best = make_least(algebra, best,
                      eliminate_atom(prover, context, direction, term.atom, unit,
                                     bound_unit(prover, context, unit)));
    if (direction != unit)
        best = make_least(algebra, best, apply_definition(prover, context, direction));
    return finish_bound(prover, cache, best);
}

static struct form *bound_unwrapped(struct prover *prover, const struct context *context,
                                    struct form *form)
{
    struct algebra *algebra = prover->algebra;
    if (!form || is_invariant(form))
        return form;
    struct form *varying = get_terms_from(algebra, form, POSITION_ENTRY);
    int64_t scale = get_common_divisor(varying);
    struct form *bound = bound_direction(prover, context, divide_terms(algebra, varying, scale));
    return add_bounds(algebra, scale_form(algebra, bound, scale),
                      subtract_forms(algebra, form, varying));
}

/* The interval of a type is too wide to be a useful bound, except for the sign that it gives. */
struct form *find_upper_bound(struct prover *prover, const struct context *context,
                              struct form *form)
{
    struct algebra *algebra = prover->algebra;
    if (!form || is_invariant(form))
        return form;
    struct form *bound = bound_unwrapped(prover, context, unwrap_form(algebra, form));
    if (bound)
        bound = add_bounds(algebra, bound, require_unwrapped(prover, context, form, 1));
    struct form *varying = get_terms_from(algebra, form, POSITION_ENTRY);
    if (get_interval(varying).high > 0)
        return bound;
    return make_least(algebra, bound, subtract_forms(algebra, form, varying));
}

struct bound_pair find_bounds(struct prover *prover, const struct context *context,
                              struct form *form)
{
    struct form *upper = find_upper_bound(prover, context, form);
    return (struct bound_pair){
        upper, find_upper_bound(prover, context, negate_form(prover->algebra, form))};
}

struct form *require_at_most(struct prover *prover, const struct context *context,
                             struct form *form, wide_integer limit)
{
    if (get_interval(form).high <= limit)
        return make_constant(prover->algebra, 0);
    return make_check(prover->algebra, find_upper_bound(prover, context, form), limit);
}

/* An extension is at most its operand unless that is below the type's interval, and at least its
 * operand unless that is above. */
static struct form *require_atom_unwrapped(struct prover *prover, const struct context *context,
                                           const struct atom *atom, int sign)
{
    struct algebra *algebra = prover->algebra;
    struct form *operand = atom->operands[0];
    if (atom->kind == ATOM_ALIAS)
        return require_unwrapped(prover, context, operand, sign);
    if (atom->kind == ATOM_PRODUCT) {
        struct form *check = require_exact(prover, context, operand);
        return add_bounds(algebra, check, require_exact(prover, context, atom->operands[1]));
    }
    if (atom->kind != ATOM_EXTEND)
        return make_constant(algebra, 0);
    struct interval type = get_type_interval(atom->width, atom->is_signed);
    struct form *check = require_at_most(prover, context, scale_form(algebra, operand, -sign),
                                         sign > 0 ? -type.low : type.high);
    return check ? add_bounds(algebra, check, require_unwrapped(prover, context, operand, sign))
                 : nullptr;
}

struct form *require_unwrapped(struct prover *prover, const struct context *context,
                               struct form *form, int sign)
{
    struct form *checks = make_constant(prover->algebra, 0);
    if (form && unwrap_form(prover->algebra, form) == form)
        return checks;
    if (!form || prover->depth >= MAX_DEPTH || prover->step_count++ >= prover->step_limit)
        return nullptr;
    prover->depth++;
    for (size_t index = 0; checks && index < form->term_count; index++) {
        struct term term = form->terms[index];
        checks = add_bounds(prover->algebra, checks,
                            require_atom_unwrapped(prover, context, term.atom,
                                                   term.coefficient > 0 ? sign : -sign));
    }
    prover->depth--;
    return checks;
}

struct form *require_exact(struct prover *prover, const struct context *context, struct form *form)
{
    struct form *check = require_unwrapped(prover, context, form, 1);
    return check ? add_bounds(prover->algebra, check, require_unwrapped(prover, context, form, -1))
                 : nullptr;
}
