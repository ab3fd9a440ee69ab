#include "facts.h"

#include "bound.h"
#include "induction.h"

constexpr unsigned MAX_EXTREMUM_NESTING = 2;

static const struct context *push_fact(struct fact_table *table, const struct context *context,
                                       struct fact *fact)
{
    struct context *node = ALLOCATE(table->kernel->workspace, struct context, 1);
    *node = (struct context){context, fact};
    return node;
}

/* Derives the excess from the source if it is NULL. Ignores a fact that nothing can use. */
static const struct context *add_fact(struct fact_table *table, const struct context *context,
                                      struct fact fact)
{
    struct algebra *algebra = table->kernel->algebra;
    if (!fact.source)
        return context;
    if (fact.kind != FACT_REACHABILITY) {
        fact.excess = fact.excess ? fact.excess : unwrap_form(algebra, fact.source);
        if (!fact.excess || is_invariant(fact.excess))
            return context;
        struct form *varying = get_terms_from(algebra, fact.excess, POSITION_ENTRY);
        fact.direction = divide_terms(algebra, varying, get_common_divisor(varying));
    }
    fact.premises = context;
    struct fact *copy = ALLOCATE(table->kernel->workspace, struct fact, 1);
    *copy = fact;
    return push_fact(table, context, copy);
}

/* For a fact whose excess is not the unwrapped source. */
static const struct context *add_derived_fact(struct fact_table *table,
                                              const struct context *context, struct form *excess,
                                              struct fact fact)
{
    fact.excess = excess;
    return excess ? add_fact(table, context, fact) : context;
}

const struct context *assume_bound(struct fact_table *table, const struct context *context,
                                   struct form *excess, struct form *slack)
{
    return add_derived_fact(table, context, excess, (struct fact){FACT_ASSUMED, .source = slack});
}

/* A limit on a quotient or a remainder limits the dividend in the same direction. */
static const struct context *limit_dividend(struct fact_table *table, const struct context *context)
{
    struct algebra *algebra = table->kernel->algebra;
    const struct form *direction = context ? context->fact->direction : nullptr;
    if (!direction || direction->term_count != 1)
        return context;
    const struct atom *atom = direction->terms[0].atom;
    if (atom->kind != ATOM_QUOTIENT && atom->kind != ATOM_REMAINDER)
        return context;
    struct form *parts[2];
    for (int index = 0; index < 2; index++)
        parts[index] =
            make_division(algebra, index ? ATOM_REMAINDER : ATOM_QUOTIENT, atom->operands[0],
                          atom->operands[1], atom->width, atom->is_signed);
    int64_t sign = direction->terms[0].coefficient;
    struct form *sum = combine_forms(algebra, make_product(algebra, parts[0], atom->operands[1]),
                                     sign, parts[1], sign);
    return add_fact(table, context,
                    (struct fact){FACT_DIVIDEND,
                                  .source = scale_form(algebra, atom->operands[0], sign),
                                  .limit = sum});
}

static const struct context *assume_not_positive(struct fact_table *table,
                                                 const struct context *context, struct form *excess)
{
    struct algebra *algebra = table->kernel->algebra;
    for (size_t index = 0; excess && index < excess->term_count; index++) {
        struct term term = excess->terms[index];
        struct form *operand = term.atom->operands[0];
        if (term.atom->kind == ATOM_EXTEND && !term.atom->is_signed && term.coefficient == 1 &&
            !is_nonnegative(operand))
            context = add_derived_fact(
                table, context, unwrap_form(algebra, negate_form(algebra, operand)),
                (struct fact){FACT_UNSIGNED, .source = term.atom->form,
                              .limit = subtract_forms(algebra, term.atom->form, excess)});
    }
    const struct context *guarded =
        add_fact(table, context, (struct fact){FACT_GUARD, .source = excess});
    return guarded != context ? limit_dividend(table, guarded) : context;
}

/* A limit on a maximum is one on each operand. */
static const struct context *assume_excess(struct fact_table *table, const struct context *context,
                                           struct form *excess, unsigned depth)
{
    for (size_t index = 0; excess && depth < MAX_EXTREMUM_NESTING && index < excess->term_count;
         index++) {
        const struct atom *atom = excess->terms[index].atom;
        if (atom->kind != ATOM_MINIMUM || excess->terms[index].coefficient > 0 ||
            is_invariant(atom->form))
            continue;
        for (int operand = 0; operand < 2; operand++)
            context = assume_excess(
                table, context,
                substitute_atom(table->kernel->algebra, excess, atom, atom->operands[operand]),
                depth + 1);
        break;
    }
    return assume_not_positive(table, context, excess);
}

static const struct context *assume_zero_test(struct fact_table *table,
                                              const struct context *context, struct literal literal)
{
    struct algebra *algebra = table->kernel->algebra;
    struct form *value = literal.atom->operands[0];
    if (literal.is_true)
        value = make_extension(algebra, value, literal.atom->width, true);
    for (int64_t sign = -1; sign <= 1; sign += 2) {
        struct fact fact = {literal.is_true ? FACT_GUARD : FACT_NONZERO,
                            .source = scale_form(algebra, value, sign)};
        const struct context *extended = add_fact(table, context, fact);
        context = extended != context ? limit_dividend(table, extended) : context;
    }
    return context;
}

static const struct context *assume_literal(struct fact_table *table, const struct context *context,
                                            struct literal literal)
{
    struct algebra *algebra = table->kernel->algebra;
    const struct atom *atom = literal.atom;
    if (atom->position == POSITION_INVARIANT) {
        struct form *excess = atom->kind == ATOM_NOT_POSITIVE ? get_excess(algebra, literal)
                              : literal.is_true ? negate_predicate(algebra, atom->form)
                                                : atom->form;
        return add_fact(table, context,
                        (struct fact){FACT_REACHABILITY, .source = negate_form(algebra, excess)});
    }
    if (atom->kind == ATOM_NOT_POSITIVE)
        return assume_excess(table, context, get_excess(algebra, literal), 0);
    return atom->kind == ATOM_IS_ZERO ? assume_zero_test(table, context, literal) : context;
}

/* Returns the only input with which a phi of predicates can satisfy `literal`, or NULL. */
static const struct phi_input *find_deciding_input(struct literal literal)
{
    const struct phi_input *deciding_input = nullptr;
    for (unsigned index = 0; literal.atom->kind == ATOM_PHI && index < literal.atom->input_count;
         index++) {
        if (equals_constant(literal.atom->inputs[index].value, !literal.is_true))
            continue;
        if (deciding_input)
            return nullptr;
        deciding_input = &literal.atom->inputs[index];
    }
    return deciding_input;
}

/* An inequation narrows the other facts' limits, so it comes after them. */
static const struct context *assume_literals(struct fact_table *table,
                                             const struct context *context, struct form *predicate)
{
    struct literal_list list = {};
    list_literals(predicate, &list);
    for (size_t index = 0; index < list.count; index++) {
        struct literal literal = list.items[index];
        const struct phi_input *input = find_deciding_input(literal);
        if (input) {
            context = assume_edge(table, context, input->edge);
            list_literals(literal.is_true ? input->value
                                          : negate_predicate(table->kernel->algebra, input->value),
                          &list);
        } else if (literal.atom->kind != ATOM_IS_ZERO) {
            context = assume_literal(table, context, literal);
        }
    }
    for (size_t index = 0; index < list.count; index++) {
        if (list.items[index].atom->kind == ATOM_IS_ZERO)
            context = assume_literal(table, context, list.items[index]);
    }
    return context;
}

static const struct context *assume_simple_predicate(struct fact_table *table,
                                                     const struct context *context,
                                                     struct form *predicate)
{
    if (!equals_constant(predicate, 0))
        return assume_literals(table, context, predicate);
    return add_fact(
        table, context,
        (struct fact){FACT_REACHABILITY, .source = make_constant(table->kernel->algebra, -1)});
}

const struct context *assume_predicate(struct fact_table *table, const struct context *context,
                                       struct form *predicate)
{
    if (!predicate || equals_constant(predicate, 1))
        return context;
    const struct context **result =
        (const struct context **)map_insert(table->kernel->workspace, &table->assumptions, context,
                                            make_pointer_key(predicate), sizeof(struct context *));
    if (!*result)
        *result = assume_simple_predicate(table, context, predicate);
    return *result;
}

const struct context *get_edge_context(const struct fact_table *table, const struct edge *edge)
{
    return table->edge_contexts[edge->index];
}

const struct context *assume_edge(struct fact_table *table, const struct context *context,
                                  const struct edge *edge)
{
    const struct context *ancestor = table->block_contexts[edge->target->dominator->position];
    for (const struct context *node = get_edge_context(table, edge); node && node != ancestor;
         node = node->parent)
        context = push_fact(table, context, node->fact);
    return context;
}

struct form *get_reachability(struct fact_table *table, const struct context *context,
                              const struct context *ancestor)
{
    struct form *reachability = nullptr;
    for (; context && context != ancestor; context = context->parent) {
        charge_work(table->kernel->workspace, 1);
        if (context->fact->kind == FACT_REACHABILITY)
            reachability = make_least(table->kernel->algebra, reachability, context->fact->source);
    }
    return reachability;
}

static const struct trip_count *copy_trips(struct fact_table *table, struct trip_count trips)
{
    struct trip_count *copy = ALLOCATE(table->kernel->workspace, struct trip_count, 1);
    *copy = trips;
    return copy;
}

/* The loop continues only if `source` <= 0, so each iteration but the first starts within that. */
static const struct context *assume_loop_limit(struct fact_table *table,
                                               const struct context *context,
                                               const struct loop *loop, struct form *source)
{
    struct kernel *kernel = table->kernel;
    struct algebra *algebra = kernel->algebra;
    struct form *counter = kernel->counters[loop->header->position];
    struct form *excess = unwrap_form(algebra, source), *rest;
    struct form *step = split_progress(kernel, loop, excess, &rest);
    if (!step || get_interval(step).high <= 0 || !is_loop_invariant(rest, loop))
        return context;
    struct trip_count trips;
    if (match_main_loop(kernel, loop, excess, &trips))
        context = add_derived_fact(
            table, context, subtract_forms(algebra, excess, unwrap_form(algebra, trips.stride)),
            (struct fact){FACT_MAIN_LOOP, .source = source, .trips = copy_trips(table, trips)});
    else
        context = add_derived_fact(table, context, subtract_forms(algebra, excess, step),
                                   (struct fact){FACT_LOOP, .source = source,
                                                 .limit = subtract_forms(algebra, rest, step)});
    if (is_constant(step))
        return context;
    return add_derived_fact(
        table, context, counter,
        (struct fact){FACT_COUNTER, .source = make_product(algebra, counter, step), .limit = step});
}

static const struct context *assume_loop_count(struct fact_table *table,
                                               const struct context *context,
                                               const struct loop *loop, const struct atom *test)
{
    struct algebra *algebra = table->kernel->algebra;
    struct form *counter = table->kernel->counters[loop->header->position];
    int64_t step = 0;
    struct form *rest = match_counter_test(table->kernel, loop, test, &step);
    context = add_fact(table, context,
                       (struct fact){FACT_COUNTED, .limit = rest,
                                     .source = combine_forms(algebra, counter, step, rest, 1)});
    const struct atom *count =
        match_atom(add_constant(algebra, negate_form(algebra, rest), 1), ATOM_LOW_BITS);
    struct trip_count trips;
    if (step != 1 || !count || !match_trip_count(algebra, count, &trips))
        return context;
    struct form *source =
        subtract_forms(algebra, make_product(algebra, counter, trips.stride), trips.distance);
    return add_fact(table, context,
                    (struct fact){FACT_REMAINDER, .source = source, .limit = rest,
                                  .trips = copy_trips(table, trips)});
}

static const struct context *assume_loop(struct fact_table *table, const struct context *context,
                                         const struct loop *loop)
{
    struct literal_list list;
    list_continuation_literals(table->kernel, loop, &list);
    for (size_t index = list.count; index-- > 0;) {
        struct literal literal = list.items[index];
        if (literal.atom->kind == ATOM_NOT_POSITIVE)
            context = assume_loop_limit(table, context, loop,
                                        get_excess(table->kernel->algebra, literal));
        else if (literal.atom->kind == ATOM_IS_ZERO && !literal.is_true)
            context = assume_loop_count(table, context, loop, literal.atom);
    }
    return context;
}

static void collect_block_facts(struct fact_table *table, const struct block *block)
{
    const struct edge *edge = find_only_edge(block, false);
    const struct context *context = edge ? get_edge_context(table, edge)
                                    : block->dominator
                                        ? table->block_contexts[block->dominator->position]
                                        : nullptr;
    if (is_loop_header(block))
        context = assume_loop(table, context, block->loop);
    table->block_contexts[block->position] = context;
    for (unsigned index = 0; index < block->successor_count; index++) {
        edge = &block->successors[index];
        table->edge_contexts[edge->index] =
            assume_predicate(table, context, table->kernel->conditions[edge->index]);
    }
}

struct fact_table *collect_facts(struct kernel *kernel)
{
    size_t block_count = kernel->flow.block_count;
    struct fact_table *table = ALLOCATE(kernel->workspace, struct fact_table, 1);
    table->kernel = kernel;
    table->block_contexts = ALLOCATE(kernel->workspace, const struct context *, block_count);
    table->edge_contexts = ALLOCATE(kernel->workspace, const struct context *, 2 * block_count);
    for (size_t position = 0; position < block_count; position++)
        collect_block_facts(table, kernel->flow.blocks[position]);
    return table;
}
