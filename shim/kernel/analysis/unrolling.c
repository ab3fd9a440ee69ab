#include "unrolling.h"

#include "induction.h"

constexpr unsigned MAX_FACTOR_BITS = 8;

/* Returns the last edge that leaves a conditional branch or a merge on the way to `edge`. */
static const struct edge *skip_straight_blocks(struct kernel *kernel, const struct edge *edge)
{
    while (edge && edge->source->successor_count == 1 && edge->source->predecessors &&
           !edge->source->predecessors->next_predecessor) {
        charge_work(kernel->workspace, 1);
        edge = edge->source->predecessors;
    }
    return edge;
}

/* Returns how often the loop runs if `edge` is its exit after a count down, or up, to zero. */
static struct form *match_exit_count(struct kernel *kernel, const struct edge *edge)
{
    const struct loop *loop = edge->source->loop;
    struct literal literal = match_literal(kernel->conditions[edge->index]);
    if (!loop || is_in_loop(edge->target, loop) || !literal.atom ||
        literal.atom->kind != ATOM_IS_ZERO || !literal.is_true ||
        literal.atom->width <= MAX_FACTOR_BITS)
        return nullptr;
    const struct edge *back_edge = find_only_edge(loop->header, true);
    if (!back_edge || !dominates(kernel->workspace, edge->source, back_edge->source))
        return nullptr;
    int64_t step = 0;
    struct form *rest = match_counter_test(kernel, loop, literal.atom, &step);
    struct form *count = add_constant(kernel->algebra, negate_form(kernel->algebra, rest), 1);
    const struct atom *atom = match_atom(count, ATOM_LOW_BITS);
    return step == 1 && atom && atom->width <= MAX_FACTOR_BITS ? count : nullptr;
}

/* Returns whether `predicate` is true exactly if the nonnegative `count` is 0. */
static bool tests_for_zero(const struct form *predicate, const struct form *count)
{
    struct literal literal = match_literal(predicate);
    if (!literal.atom || literal.atom->form == count)
        return literal.atom && !literal.is_true;
    return literal.atom->kind == ATOM_IS_ZERO && literal.is_true &&
           literal.atom->width > MAX_FACTOR_BITS && literal.atom->operands[0] == count;
}

static struct remainder_loop match_edges(struct kernel *kernel, const struct edge *skip_edge,
                                         const struct edge *exit_edge)
{
    const struct edge *loop_exit = skip_straight_blocks(kernel, exit_edge);
    const struct loop *loop = loop_exit->source->loop;
    if (!loop || loop->end_position > exit_edge->target->position)
        return (struct remainder_loop){};
    struct form *count = match_exit_count(kernel, loop_exit);
    const struct edge *entry = skip_straight_blocks(kernel, find_only_edge(loop->header, false));
    const struct edge *skip = skip_straight_blocks(kernel, skip_edge);
    if (!count || !entry || entry == skip || entry->source != skip->source ||
        !tests_for_zero(kernel->conditions[skip->index], count))
        return (struct remainder_loop){};
    return (struct remainder_loop){loop, count, skip_edge, exit_edge};
}

struct remainder_loop match_remainder_loop(struct kernel *kernel, const struct block *block)
{
    const struct edge *first = block->predecessors;
    const struct edge *second = first ? first->next_predecessor : nullptr;
    if (!second || second->next_predecessor || is_loop_header(block))
        return (struct remainder_loop){};
    struct remainder_loop remainder = match_edges(kernel, first, second);
    return remainder.loop ? remainder : match_edges(kernel, second, first);
}

/* The counter ends at `count` - 1. If the loop is skipped, the same formula must hold. */
struct form *find_value_after_remainder(struct kernel *kernel,
                                        const struct remainder_loop *remainder,
                                        struct form *skip_value, struct form *exit_value,
                                        unsigned width)
{
    struct algebra *algebra = kernel->algebra;
    if (skip_value == exit_value || width == 1 || width > 64)
        return nullptr;
    struct form *rest;
    struct form *step =
        split_progress(kernel, remainder->loop, expand_aliases(algebra, exit_value, width), &rest);
    struct form *first = subtract_forms(algebra, rest, step);
    struct form *skipped =
        substitute_atom(algebra, first, remainder->count->terms[0].atom, make_constant(algebra, 0));
    struct form *expected = expand_aliases(algebra, skip_value, width);
    if (!is_loop_invariant(first, remainder->loop) || (first != expected && skipped != expected) ||
        !expected)
        return nullptr;
    return add_forms(algebra, first, make_product(algebra, remainder->count, step));
}

/* Matches (max(end, next) - next - b) / stride + b, where b is next < end, and next is first plus
 * stride. Newer compilers compute `last` like this. */
static bool match_guarded_quotient(struct algebra *algebra, const struct atom *quotient,
                                   struct form *addend, struct trip_count *trips)
{
    struct form *dividend = reduce_form(algebra, quotient->operands[0], quotient->width);
    for (size_t index = 0; dividend && index < 2 * dividend->term_count; index++) {
        const struct atom *minimum = dividend->terms[index / 2].atom;
        if (minimum->kind != ATOM_MINIMUM)
            continue;
        struct form *operand = minimum->operands[index % 2];
        struct form *gap = subtract_forms(algebra, operand, minimum->operands[1 - index % 2]);
        struct form *is_less = make_not_positive(algebra, negate_predicate(algebra, gap));
        struct form *expected =
            subtract_forms(algebra, subtract_forms(algebra, operand, minimum->form), is_less);
        if (addend != is_less || reduce_form(algebra, expected, quotient->width) != dividend ||
            get_interval(gap).high > get_type_interval(quotient->width, false).high)
            continue;
        trips->distance = add_constant(algebra, add_forms(algebra, gap, trips->stride), -1);
        return trips->distance != nullptr;
    }
    return false;
}

bool match_trip_count(struct algebra *algebra, const struct atom *count, struct trip_count *trips)
{
    if (count->kind != ATOM_LOW_BITS || count->width > MAX_FACTOR_BITS)
        return false;
    struct form *last = add_constant(algebra, count->operands[0], -1);
    for (size_t index = 0; last && index < last->term_count; index++) {
        const struct atom *atom = last->terms[index].atom;
        bool is_quotient = atom->kind == ATOM_QUOTIENT && !atom->is_signed;
        if (!is_quotient && atom->kind != ATOM_FLOOR)
            continue;
        *trips = (struct trip_count){count->form, last, atom->operands[0], atom->operands[1],
                                     (int64_t)1 << count->width};
        struct form *addend = subtract_forms(algebra, last, atom->form);
        if (equals_constant(addend, 0) ||
            (is_quotient && match_guarded_quotient(algebra, atom, addend, trips)))
            return true;
    }
    return false;
}

/* With a stride of 1, the count has no division, and can lack terms that the factor divides. */
static bool match_unit_stride(struct algebra *algebra, const struct atom *count, struct form *rest,
                              struct trip_count *trips)
{
    if (count->kind != ATOM_LOW_BITS || count->width > MAX_FACTOR_BITS)
        return false;
    int64_t factor = (int64_t)1 << count->width;
    struct form *distance =
        add_constant(algebra, subtract_forms(algebra, count->form, rest), factor);
    struct form *error = add_constant(algebra, subtract_forms(algebra, distance, count->form), 1);
    *trips =
        (struct trip_count){count->form, distance, distance, make_constant(algebra, 1), factor};
    return equals_constant(expand_aliases(algebra, error, count->width), 0);
}

static bool matches_excess(struct kernel *kernel, const struct loop *loop, struct form *excess,
                           const struct trip_count *trips)
{
    struct algebra *algebra = kernel->algebra;
    struct form *stride = unwrap_form(algebra, trips->stride);
    struct form *next_counter = add_constant(algebra, kernel->counters[loop->header->position], 1);
    struct form *advance =
        combine_forms(algebra, make_product(algebra, trips->count, stride), 1,
                      make_product(algebra, next_counter, stride), trips->factor);
    return subtract_forms(algebra, advance, unwrap_form(algebra, trips->distance)) == excess;
}

bool match_main_loop(struct kernel *kernel, const struct loop *loop, struct form *excess,
                     struct trip_count *trips)
{
    struct form *rest;
    if (!split_progress(kernel, loop, excess, &rest) || !is_loop_invariant(rest, loop))
        return false;
    for (size_t index = 0; index < 2 * rest->term_count; index++) {
        const struct atom *atom = rest->terms[index / 2].atom;
        if (atom->kind == ATOM_PRODUCT)
            atom = match_atom(atom->operands[index % 2], ATOM_LOW_BITS);
        if (atom &&
            (match_trip_count(kernel->algebra, atom, trips) ||
             match_unit_stride(kernel->algebra, atom, rest, trips)) &&
            matches_excess(kernel, loop, excess, trips))
            return true;
    }
    return false;
}
