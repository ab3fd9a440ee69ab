#include "atom.h"

#include <stddef.h>

/* Data that is scaled by this much is taken to be the high half of an address. */
constexpr int64_t MIN_HIGH_HALF_SCALE = (int64_t)1 << 31;

unsigned get_operand_count(enum atom_kind kind)
{
    switch (kind) {
    case ATOM_PRODUCT_BOUND:
        return 4;
    case ATOM_SELECT:
    case ATOM_QUOTIENT_BOUND:
        return 3;
    case ATOM_LOOP_PHI:
    case ATOM_ALIAS:
    case ATOM_EXTEND:
    case ATOM_LOW_BITS:
    case ATOM_POWER:
    case ATOM_NOT_POSITIVE:
    case ATOM_IS_ZERO:
    case ATOM_CHECK:
    case ATOM_SUM:
    case ATOM_NONZERO_BOUND:
    case ATOM_FILL_BITS:
        return 1;
    default:
        return kind < ATOM_EXTEND ? 0 : 2;
    }
}

bool uses_arguments(const struct form *form)
{
    for (size_t index = 0; form && index < form->term_count; index++) {
        if (form->terms[index].atom->uses_arguments)
            return true;
    }
    return false;
}

bool is_pointer_term(struct term term)
{
    int64_t scale = llabs(term.coefficient);
    if (scale >= MIN_HIGH_HALF_SCALE)
        return term.atom->uses_data;
    return scale == 1 && term.atom->may_hold_pointer;
}

bool has_pointer_term(const struct form *form)
{
    for (size_t index = 0; form && index < form->term_count; index++) {
        if (is_pointer_term(form->terms[index]))
            return true;
    }
    return !form;
}

bool has_varying_pointer(const struct form *form)
{
    for (size_t index = 0; form && index < form->term_count; index++) {
        struct term term = form->terms[index];
        if (term.atom->position != POSITION_INVARIANT && is_pointer_term(term))
            return true;
    }
    return !form;
}

bool has_pointer_difference(const struct form *form)
{
    bool has_sign[2] = {};
    for (size_t index = 0; index < form->term_count; index++) {
        if (is_pointer_term(form->terms[index]))
            has_sign[form->terms[index].coefficient < 0] = true;
    }
    return has_sign[0] && has_sign[1];
}

const struct atom *find_pointer_argument(const struct form *form)
{
    const struct atom *argument = nullptr;
    for (size_t index = 0; form && index < form->term_count; index++) {
        struct term term = form->terms[index];
        if (term.atom->kind == ATOM_ARGUMENT && term.atom->width == 64 && term.coefficient == 1 &&
            (!argument || (term.atom->is_dereferenced && !argument->is_dereferenced)))
            argument = term.atom;
    }
    return argument;
}

static bool subtracts_pointer(const struct form *form)
{
    for (size_t index = 0; form && index < form->term_count; index++) {
        struct term term = form->terms[index];
        if (term.coefficient < 0 && (term.atom->is_dereferenced || term.atom->kind == ATOM_OBJECT))
            return true;
    }
    return false;
}

bool has_distance(const struct form *form)
{
    for (size_t index = 0; form && index < form->term_count; index++) {
        if (form->terms[index].atom->may_hold_distance)
            return true;
    }
    return subtracts_pointer(form);
}

/* A fraction of a distance that a loop carries, as in a binary search, is an index. */
static bool divides_distance(const struct atom *atom)
{
    const struct form *dividend = atom->operands[0];
    const struct atom *extension = match_atom(dividend, ATOM_EXTEND);
    return atom->position == POSITION_INVARIANT
               ? has_distance(dividend)
               : subtracts_pointer(extension ? extension->operands[0] : dividend);
}

static bool may_atom_hold_distance(const struct atom *atom)
{
    struct form *const *operands = atom->operands;
    for (unsigned index = 0; index < atom->input_count; index++) {
        if (has_distance(atom->inputs[index].value))
            return true;
    }
    switch (atom->kind) {
    case ATOM_FLOOR:
    case ATOM_QUOTIENT:
        return divides_distance(atom);
    case ATOM_EXTEND:
        return atom->width >= 32 && has_distance(operands[0]);
    case ATOM_SELECT:
        return has_distance(operands[1]) || has_distance(operands[2]);
    case ATOM_LOOP_PHI:
    case ATOM_ALIAS:
    case ATOM_PRODUCT:
    case ATOM_AND:
    case ATOM_XOR:
        return has_distance(operands[0]) || has_distance(operands[1]);
    default:
        return false;
    }
}

/* A product scales an index, unless one factor only selects between 0 and the other. */
static bool may_factor_hold_pointer(const struct form *factor, const struct form *other_factor)
{
    return has_pointer_term(factor) &&
           is_within(get_interval(other_factor), (struct interval){-1, 1});
}

static bool may_atom_hold_pointer(const struct atom *atom)
{
    struct form *const *operands = atom->operands;
    switch (atom->kind) {
    case ATOM_OPAQUE:
    case ATOM_LOAD:
    case ATOM_OBJECT:
    case ATOM_ARGUMENT:
        return !is_narrow(atom->range);
    case ATOM_LOOP_PHI:
        return atom->width == 64;
    case ATOM_PHI:
        for (unsigned index = 0; index < atom->input_count; index++) {
            if (has_pointer_term(atom->inputs[index].value))
                return true;
        }
        return false;
    case ATOM_SELECT:
        return has_pointer_term(operands[1]) || has_pointer_term(operands[2]);
    case ATOM_ALIAS:
    case ATOM_EXTEND:
    case ATOM_LOW_BITS:
        return !is_narrow(atom->range) && has_pointer_term(operands[0]);
    case ATOM_MINIMUM:
    case ATOM_AND:
    case ATOM_XOR:
        return !is_narrow(atom->range) &&
               (has_pointer_term(operands[0]) || has_pointer_term(operands[1]));
    case ATOM_PRODUCT:
        return may_factor_hold_pointer(operands[0], operands[1]) ||
               may_factor_hold_pointer(operands[1], operands[0]);
    default:
        return false;
    }
}

static void inherit_dependencies(struct atom *atom, const struct form *source)
{
    atom->uses_data |= !source;
    for (size_t index = 0; source && index < source->term_count; index++) {
        const struct atom *other = source->terms[index].atom;
        atom->leaf_mask |= other->leaf_mask;
        atom->uses_arguments |= other->uses_arguments;
        atom->uses_data |= other->uses_data;
    }
}

void update_atom(struct atom *atom)
{
    atom->range = compute_atom_interval(atom);
    atom->may_hold_pointer = may_atom_hold_pointer(atom);
    atom->may_hold_distance = may_atom_hold_distance(atom);
    atom->uses_data = atom->kind <= ATOM_OBJECT || atom->kind == ATOM_LOOP_PHI;
    for (unsigned index = 0; index < atom->input_count; index++)
        inherit_dependencies(atom, atom->inputs[index].value);
    for (unsigned index = 0; index < MAX_ATOM_OPERANDS && atom->operands[index]; index++)
        inherit_dependencies(atom, atom->operands[index]);
}

static struct atom *add_atom(struct algebra *algebra, const struct atom *source)
{
    struct atom *atom = ALLOCATE(algebra->workspace, struct atom, 1);
    *atom = *source;
    atom->index = algebra->atoms.count;
    *APPEND(algebra->workspace, algebra->atoms) = atom;
    for (unsigned index = 0; index < MAX_ATOM_OPERANDS && atom->operands[index]; index++) {
        if (atom->position < atom->operands[index]->position)
            atom->position = atom->operands[index]->position;
    }
    atom->form = make_form(algebra, 0, &(struct term){atom, 1}, 1);
    charge_work(algebra->workspace, 30);
    return atom;
}

struct atom *create_leaf(struct algebra *algebra, enum atom_kind kind, unsigned position,
                         struct interval range)
{
    struct atom *atom =
        add_atom(algebra, &(struct atom){kind, .range = range, .position = position});
    atom->leaf_mask = (uint64_t)1 << atom->index % 64;
    atom->may_hold_pointer = may_atom_hold_pointer(atom);
    atom->uses_data = kind <= ATOM_OBJECT;
    return atom;
}

struct form *intern_atom(struct algebra *algebra, const struct atom *key)
{
    for (unsigned index = 0; index < get_operand_count(key->kind); index++) {
        if (!key->operands[index])
            return nullptr;
    }
    uint64_t words[1 + MAX_ATOM_OPERANDS] = {(uint64_t)key->offset << 24 | key->is_signed << 16 |
                                             key->width << 8 | key->kind};
    for (unsigned index = 0; index < MAX_ATOM_OPERANDS; index++)
        words[1 + index] = (uintptr_t)key->operands[index];
    struct bytes bytes = {(const unsigned char *)words, sizeof words};
    struct form **form = map_find(algebra->workspace, &algebra->derived_atoms, nullptr, bytes);
    if (form)
        return *form;
    struct atom *atom = add_atom(algebra, key);
    update_atom(atom);
    bytes.data = memcpy(allocate_array(algebra->workspace, 1, sizeof words), words, sizeof words);
    form = map_insert(algebra->workspace, &algebra->derived_atoms, nullptr, bytes,
                      sizeof(struct form *));
    return *form = atom->form;
}

struct form *derive_atom(struct algebra *algebra, enum atom_kind kind, struct form *first,
                         struct form *second)
{
    return intern_atom(algebra, &(struct atom){kind, .operands = {first, second}});
}

struct form *make_argument(struct algebra *algebra, unsigned offset, unsigned width)
{
    return intern_atom(algebra, &(struct atom){ATOM_ARGUMENT, width, .offset = (int32_t)offset,
                                               .range = get_type_interval(width, true),
                                               .uses_arguments = true});
}

struct form *make_dimension(struct algebra *algebra, enum atom_kind kind, unsigned axis)
{
    int32_t limit = kind == ATOM_BLOCK_SIZE ? 1024 : axis == 0 ? INT32_MAX : UINT16_MAX;
    return intern_atom(algebra, &(struct atom){kind, .offset = (int32_t)axis, .range = {1, limit}});
}
