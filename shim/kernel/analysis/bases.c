#include "bases.h"

#include "induction.h"
#include "memory.h"
#include "summary.h"

constexpr size_t MAX_CANDIDATE_COUNT = 512;

/* A constant of this size is a part of the base, and no offset within an allocation. */
constexpr int64_t MIN_BASE_CONSTANT = (int64_t)1 << 32;

constexpr unsigned COMPUTED_POINTER_FLAGS = SUMMARY_LOADS_POINTER | SUMMARY_COMPUTES_POINTER;

/* An address, in which some pointers have been replaced by one of their values. */
struct candidate {
    const struct candidate *parent;
    struct form *form; /* without the terms that only index */
    int64_t constant;
    const struct term *replaced_term;
    bool is_descending; /* an index is subtracted */
    bool has_null;
};

struct search {
    struct kernel *kernel;
    struct algebra *algebra;
    struct resolution *resolution;
    VECTOR(struct candidate *) candidates;
    bool omits_narrow_terms;
    bool is_exact; /* no value has had an index or a constant */
};

/* Returns a term such as 4 * ((b - a) >> 2), whose atom hides the pointers, or NULL. */
static const struct term *find_scaled_distance(const struct form *form)
{
    for (size_t index = 0; form && index < form->term_count; index++) {
        const struct term *term = &form->terms[index];
        const struct form *divisor = term->atom->operands[1];
        if (term->atom->kind == ATOM_FLOOR && term->atom->may_hold_distance &&
            is_constant(divisor) && __builtin_popcountll(divisor->constant) == 1 &&
            term->coefficient % divisor->constant == 0)
            return term;
    }
    return nullptr;
}

struct form *normalize_address(struct algebra *algebra, struct form *address)
{
    address = expand_aliases(algebra, address, 64);
    const struct term *term = find_scaled_distance(address);
    if (!term)
        return address;
    struct form *distance = term->atom->operands[0];
    int64_t divisor = term->atom->operands[1]->constant;
    struct form *multiple = subtract_forms(
        algebra, distance, make_low_bits(algebra, distance, __builtin_ctzll(divisor)));
    struct form *rest = substitute_atom(algebra, address, term->atom, make_constant(algebra, 0));
    return reduce_form(algebra,
                       combine_forms(algebra, rest, 1, multiple, term->coefficient / divisor), 64);
}

static bool is_base_term(const struct search *search, struct term term)
{
    const struct atom *atom = term.atom;
    if (atom->position != POSITION_INVARIANT)
        return atom->kind == ATOM_OBJECT || atom->may_hold_distance || is_pointer_term(term);
    return atom->uses_arguments && !(search->omits_narrow_terms && is_narrow(atom->range));
}

static struct form *remove_indexes(const struct search *search, const struct form *form,
                                   bool *is_descending)
{
    struct term *terms = search->algebra->buffer;
    size_t count = 0;
    for (size_t index = 0; index < form->term_count; index++) {
        struct term term = form->terms[index];
        if (is_base_term(search, term))
            terms[count++] = term;
        else
            *is_descending |= term.coefficient < 0 && term.atom->position != POSITION_INVARIANT;
    }
    bool is_large = form->constant >= MIN_BASE_CONSTANT || form->constant <= -MIN_BASE_CONSTANT;
    return make_form(search->algebra, is_large ? form->constant : 0, terms, count);
}

const struct term *find_indirect_term(const struct form *address)
{
    for (size_t index = address->term_count; index-- > 0;) {
        const struct term *term = &address->terms[index];
        enum atom_kind kind = term->atom->kind;
        bool is_varying = term->atom->position != POSITION_INVARIANT;
        bool is_choice = kind == ATOM_SELECT || kind == ATOM_MINIMUM;
        if ((is_varying && term->atom->may_hold_distance) ||
            (kind != ATOM_OBJECT && (is_varying || is_choice) && is_pointer_term(*term)))
            return term;
    }
    return nullptr;
}

/* Returns whether the candidate has come back to a pointer that it has already replaced. What it
 * has gained on the way is a stride, unless that can lead to another allocation. */
static bool closes_cycle(struct search *search, const struct candidate *candidate)
{
    for (const struct candidate *ancestor = candidate->parent; ancestor;
         ancestor = ancestor->parent) {
        charge_work(search->algebra->workspace, 2);
        if (get_coefficient(candidate->form, ancestor->replaced_term->atom) == 0)
            continue;
        struct form *stride = subtract_forms(search->algebra, candidate->form, ancestor->form);
        if (!stride || find_indirect_term(stride) || has_pointer_difference(stride) ||
            has_distance(stride))
            search->resolution->flags |= SUMMARY_LOADS_POINTER;
        search->is_exact &= equals_constant(stride, 0);
        return true;
    }
    return false;
}

static void add_candidate(struct search *search, struct candidate candidate, struct form *form)
{
    if (!form || search->candidates.count == MAX_CANDIDATE_COUNT) {
        search->resolution->flags |= COMPUTED_POINTER_FLAGS;
        return;
    }
    candidate.form = remove_indexes(search, form, &candidate.is_descending);
    candidate.constant += form->constant - candidate.form->constant;
    search->is_exact &= !candidate.parent || candidate.form == form;
    if (closes_cycle(search, &candidate))
        return;
    charge_work(search->algebra->workspace, search->candidates.count);
    for (size_t index = 0; index < search->candidates.count; index++) {
        const struct candidate *other = search->candidates.items[index];
        if (other->form == candidate.form && other->has_null <= candidate.has_null)
            return;
    }
    struct candidate *copy = ALLOCATE(search->algebra->workspace, struct candidate, 1);
    *copy = candidate;
    *APPEND(search->algebra->workspace, search->candidates) = copy;
}

/* Takes the varying factor to be 0 or 1, and any other multiple to be a stride. */
static bool list_product_values(struct search *search, const struct atom *product,
                                form_list *values)
{
    struct form *factor = product->operands[!is_invariant(product->operands[0])];
    struct form *zero = make_constant(search->algebra, 0);
    *APPEND(search->algebra->workspace, *values) = zero;
    *APPEND(search->algebra->workspace, *values) = factor;
    search->is_exact = false;
    return is_invariant(factor) && has_distance(factor);
}

/* Returns false if the values are not known. */
static bool list_values(struct search *search, const struct atom *atom, form_list *values)
{
    struct workspace *workspace = search->algebra->workspace;
    switch (atom->kind) {
    case ATOM_LOAD:
        search->kernel->objects[find_direct_object(atom->load->address)->index].supplies_pointer =
            true;
        return list_loaded_values(search->kernel, atom, values);
    case ATOM_SELECT:
    case ATOM_MINIMUM:
        for (int index = 0; index < 2; index++)
            *APPEND(workspace, *values) = atom->operands[index + (atom->kind == ATOM_SELECT)];
        return true;
    case ATOM_PRODUCT:
        return list_product_values(search, atom, values);
    case ATOM_EXTEND:
    case ATOM_FLOOR:
    case ATOM_QUOTIENT: {
        /* A quotient that normalize_address has left is a fraction of the distance: an index. */
        struct form *value =
            atom->kind == ATOM_EXTEND ? atom->operands[0] : make_constant(search->algebra, 0);
        search->is_exact = false;
        *APPEND(workspace, *values) = value;
        return true;
    }
    case ATOM_LOOP_PHI:
    case ATOM_PHI:
        if (atom->operands[0] && !match_atom(atom->operands[0], ATOM_UNDEFINED))
            *APPEND(workspace, *values) = atom->operands[0];
        for (unsigned index = 0; index < atom->input_count; index++)
            *APPEND(workspace, *values) = atom->inputs[index].value;
        return true;
    default:
        return false;
    }
}

/* Returns whether `term` is a pointer as memory or the arguments hold it. Two halves need not be
 * adjacent there. */
static bool is_loaded_pointer(struct term term)
{
    const struct atom *atom = term.atom;
    if (llabs(term.coefficient) != 1)
        return false;
    if (atom->kind == ATOM_LOAD)
        return find_direct_object(atom->load->address)->kind == OBJECT_ARGUMENT;
    return atom->uses_data && !atom->uses_arguments && atom->kind != ATOM_XOR;
}

static void replace_pointer(struct search *search, const struct candidate *candidate)
{
    const struct term *term = candidate->replaced_term;
    form_list values = {};
    search->is_exact &= llabs(term->coefficient) == 1;
    if ((llabs(term->coefficient) != 1 && is_pointer_term(*term)) ||
        !list_values(search, term->atom, &values)) {
        search->resolution->flags |=
            is_loaded_pointer(*term) ? SUMMARY_LOADS_POINTER : COMPUTED_POINTER_FLAGS;
        return;
    }
    for (size_t index = 0; index < values.count; index++) {
        struct form *value = values.items[index];
        struct candidate child = {candidate, .constant = candidate->constant,
                                  .is_descending = candidate->is_descending,
                                  .has_null = candidate->has_null || equals_constant(value, 0)};
        struct form *form = substitute_atom(search->algebra, candidate->form, term->atom, value);
        add_candidate(search, child, normalize_address(search->algebra, form));
    }
}

/* For a pointer that is computed from the arguments alone, returns one of those. Otherwise NULL. */
static const struct atom *find_pointer_input(const struct form *form)
{
    if (is_narrow(get_interval(form)))
        return nullptr;
    for (size_t index = form->term_count; index-- > 0;) {
        const struct atom *atom = form->terms[index].atom;
        if (atom->kind == ATOM_ARGUMENT)
            return atom;
        for (unsigned operand = 0; operand < get_operand_count(atom->kind); operand++) {
            if (uses_arguments(atom->operands[operand])) {
                form = atom->operands[operand];
                index = form->term_count;
                break;
            }
        }
    }
    return nullptr;
}

/* A negative constant before an ascending index, as in a[i - 1], would leave the allocation. */
static void add_base(struct search *search, const struct candidate *candidate)
{
    struct form *objects = get_terms_from(search->algebra, candidate->form, POSITION_ENTRY);
    struct base base = {
        find_direct_object(objects),
        is_constant(objects) ? find_pointer_argument(candidate->form) : nullptr,
        subtract_forms(search->algebra, candidate->form, objects),
        candidate->constant > 0 || candidate->is_descending ? candidate->constant : 0,
    };
    bool lacks_pointer = is_constant(objects) && !base.argument;
    if (lacks_pointer && candidate->has_null && is_narrow(get_interval(base.terms))) {
        search->resolution->may_be_null = true;
        return;
    }
    if (lacks_pointer)
        base.argument = find_pointer_input(base.terms);
    if (base.object || base.argument)
        *APPEND(search->algebra->workspace, search->resolution->bases) = base;
    else
        search->resolution->flags |= COMPUTED_POINTER_FLAGS; /* no pointer */
}

const struct resolution *resolve_address(struct kernel *kernel, struct form *address,
                                         bool omits_narrow_terms)
{
    struct algebra *algebra = kernel->algebra;
    struct resolution *resolution = ALLOCATE(algebra->workspace, struct resolution, 1);
    struct search search = {kernel, algebra, resolution, .omits_narrow_terms = omits_narrow_terms,
                            .is_exact = true};
    add_candidate(&search, (struct candidate){}, address);
    for (size_t index = 0; index < search.candidates.count; index++) {
        struct candidate *candidate = search.candidates.items[index];
        candidate->replaced_term = find_indirect_term(candidate->form);
        if (candidate->replaced_term)
            replace_pointer(&search, candidate);
        else
            add_base(&search, candidate);
    }
    if (resolution->bases.count == 0)
        resolution->flags |= SUMMARY_LOADS_POINTER;
    if (search.is_exact && resolution->flags == 0)
        resolution->common_offset =
            subtract_forms(algebra, address, search.candidates.items[0]->form);
    return resolution;
}
