#include "induction.h"

constexpr unsigned MAX_EXPANSION_COUNT = 64;
constexpr unsigned MAX_UNWRAP_DEPTH = 16;

static const struct atom *find_alias(const struct form *form)
{
    for (size_t index = form ? form->term_count : 0; index-- > 0;) {
        if (form->terms[index].atom->kind == ATOM_ALIAS)
            return form->terms[index].atom;
    }
    return nullptr;
}

struct form *expand_aliases(struct algebra *algebra, struct form *form, unsigned width)
{
    for (unsigned count = 0; count < MAX_EXPANSION_COUNT; count++) {
        form = reduce_form(algebra, form, width);
        const struct atom *alias = find_alias(form);
        if (!alias)
            return form;
        form = substitute_atom(algebra, form, alias, alias->operands[0]);
    }
    return nullptr;
}

static struct form *unwrap_at_depth(struct algebra *algebra, struct form *form, unsigned depth);

static struct form *unwrap_atom(struct algebra *algebra, const struct atom *atom, unsigned depth)
{
    if (atom->kind == ATOM_EXTEND || atom->kind == ATOM_ALIAS)
        return unwrap_at_depth(algebra, atom->operands[0], depth + 1);
    if (atom->kind != ATOM_PRODUCT)
        return atom->form;
    return make_product(algebra, unwrap_at_depth(algebra, atom->operands[0], depth + 1),
                        unwrap_at_depth(algebra, atom->operands[1], depth + 1));
}

static struct form *unwrap_at_depth(struct algebra *algebra, struct form *form, unsigned depth)
{
    if (!form || form->unwrapped || depth == MAX_UNWRAP_DEPTH)
        return form ? form->unwrapped : nullptr;
    struct form *result = form;
    for (size_t index = 0; index < form->term_count && result; index++) {
        struct term term = form->terms[index];
        struct form *replacement = unwrap_atom(algebra, term.atom, depth);
        if (replacement != term.atom->form)
            result = combine_forms(algebra, result, 1,
                                   subtract_forms(algebra, replacement, term.atom->form),
                                   term.coefficient);
    }
    return form->unwrapped = result;
}

struct form *unwrap_form(struct algebra *algebra, struct form *form)
{
    return unwrap_at_depth(algebra, form, 0);
}

/* Returns the factor by which `atom` multiplies the counter, or NULL. */
static struct form *find_counter_factor(struct kernel *kernel, const struct loop *loop,
                                        const struct atom *atom)
{
    const struct form *counter = kernel->counters[loop->header->position];
    if (atom->form == counter)
        return make_constant(kernel->algebra, 1);
    for (int index = 0; index < 2 && atom->kind == ATOM_PRODUCT; index++) {
        if (atom->operands[index] == counter && is_loop_invariant(atom->operands[!index], loop))
            return atom->operands[!index];
    }
    return nullptr;
}

struct form *split_progress(struct kernel *kernel, const struct loop *loop, struct form *form,
                            struct form **rest)
{
    struct algebra *algebra = kernel->algebra;
    struct form *step = form ? make_constant(algebra, 0) : nullptr;
    *rest = form;
    for (size_t index = 0; form && index < form->term_count; index++) {
        struct term term = form->terms[index];
        struct form *factor = find_counter_factor(kernel, loop, term.atom);
        if (!factor)
            continue;
        step = combine_forms(algebra, step, 1, factor, term.coefficient);
        *rest = combine_forms(algebra, *rest, 1, term.atom->form, -term.coefficient);
    }
    return step;
}

struct literal match_literal(const struct form *predicate)
{
    if (!predicate || predicate->term_count != 1)
        return (struct literal){};
    struct term term = predicate->terms[0];
    bool is_true = term.coefficient == 1 && predicate->constant == 0;
    bool is_false = term.coefficient == -1 && predicate->constant == 1;
    return (is_true || is_false) && is_boolean(predicate) ? (struct literal){term.atom, is_true}
                                                          : (struct literal){};
}

static void append_literal(const struct form *predicate, struct literal_list *list)
{
    struct literal literal = match_literal(predicate);
    if (literal.atom && list->count < MAX_LITERAL_COUNT)
        list->items[list->count++] = literal;
}

void list_literals(const struct form *predicate, struct literal_list *list)
{
    size_t index = list->count;
    append_literal(predicate, list);
    for (size_t step = 0; index < list->count && step < 4 * MAX_LITERAL_COUNT; step++) {
        struct literal literal = list->items[index];
        if (literal.atom->kind != ATOM_AND || !literal.is_true ||
            !is_boolean(literal.atom->operands[0]) || !is_boolean(literal.atom->operands[1])) {
            index++;
            continue;
        }
        list->items[index] = list->items[--list->count];
        append_literal(literal.atom->operands[0], list);
        append_literal(literal.atom->operands[1], list);
    }
}

void list_continuation_literals(struct kernel *kernel, const struct loop *loop,
                                struct literal_list *list)
{
    const struct block *block = nullptr;
    for (const struct edge *edge = loop->header->predecessors; edge;
         edge = edge->next_predecessor) {
        if (is_back_edge(edge))
            block = block ? find_common_dominator(kernel->workspace, block, edge->source)
                          : edge->source;
    }
    list->count = 0;
    const struct edge *edge = find_only_edge(loop->header, true);
    if (edge)
        list_literals(kernel->conditions[edge->index], list);
    for (; block && block != loop->header; block = block->dominator) {
        charge_work(kernel->workspace, 4);
        edge = find_only_edge(block, false);
        if (edge && edge->source->loop == loop)
            list_literals(kernel->conditions[edge->index], list);
    }
}

struct form *get_excess(struct algebra *algebra, struct literal literal)
{
    struct form *operand = literal.atom->operands[0];
    return literal.is_true ? operand : add_constant(algebra, negate_form(algebra, operand), 1);
}

struct form *match_counter_test(struct kernel *kernel, const struct loop *loop,
                                const struct atom *test, int64_t *step)
{
    struct form *rest;
    struct form *step_form = split_progress(
        kernel, loop, expand_aliases(kernel->algebra, test->operands[0], test->width), &rest);
    if (!is_constant(step_form) || step_form->constant == 0 || step_form->constant == INT64_MIN ||
        !is_loop_invariant(rest, loop))
        return nullptr;
    *step = llabs(step_form->constant);
    return step_form->constant > 0 ? rest : negate_form(kernel->algebra, rest);
}
