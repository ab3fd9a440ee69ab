#include "form.h"

#include <stddef.h>

/* The bytes of a form that identify it. */
static struct bytes get_form_key(const struct form *form)
{
    return (struct bytes){(const unsigned char *)&form->constant,
                          offsetof(struct form, terms) - offsetof(struct form, constant) +
                              form->term_count * sizeof *form->terms};
}

/* INT64_MIN is no coefficient, so that each can be negated. */
static bool fits_coefficient(wide_integer value)
{
    return value > INT64_MIN && value <= INT64_MAX;
}

struct form *make_form(struct algebra *algebra, int64_t constant, const struct term *terms,
                       size_t count)
{
    if (!algebra->candidate)
        algebra->candidate = allocate_array(
            algebra->workspace, 1, sizeof(struct form) + MAX_TERM_COUNT * sizeof(struct term));
    struct form *candidate = algebra->candidate;
    candidate->constant = constant;
    candidate->term_count = 0;
    for (size_t index = 0; index < count; index++) {
        if (terms[index].coefficient == 0)
            continue;
        if (candidate->term_count == MAX_TERM_COUNT)
            return nullptr;
        candidate->terms[candidate->term_count++] = terms[index];
    }
    charge_work(algebra->workspace, 4 + count);
    struct form **known_form =
        map_find(algebra->workspace, &algebra->forms, nullptr, get_form_key(candidate));
    if (known_form)
        return *known_form;
    size_t size = sizeof *candidate + candidate->term_count * sizeof *terms;
    struct form *form = memcpy(allocate_array(algebra->workspace, 1, size), candidate, size);
    form->number = algebra->forms.entry_count;
    form->position = form->term_count != 0 ? get_last_term(form).atom->position : 0;
    *(struct form **)map_insert(algebra->workspace, &algebra->forms, nullptr, get_form_key(form),
                                sizeof(struct form *)) = form;
    return form;
}

struct form *make_constant(struct algebra *algebra, int64_t value)
{
    return make_form(algebra, value, nullptr, 0);
}

static bool precedes(const struct atom *first, const struct atom *second)
{
    return first->position != second->position ? first->position < second->position
                                               : first->index < second->index;
}

struct form *combine_forms(struct algebra *algebra, struct form *first, int64_t first_factor,
                           struct form *second, int64_t second_factor)
{
    if (!first || !second)
        return nullptr;
    const struct term *left = first->terms, *left_end = left + first->term_count;
    const struct term *right = second->terms, *right_end = right + second->term_count;
    size_t count = 0;
    while (left < left_end || right < right_end) {
        bool is_left = right == right_end || (left < left_end && precedes(left->atom, right->atom));
        struct atom *atom = is_left ? left->atom : right->atom;
        wide_integer sum = 0;
        if (left < left_end && left->atom == atom)
            sum += (wide_integer)left++->coefficient * first_factor;
        if (!is_left)
            sum += (wide_integer)right++->coefficient * second_factor;
        if (atom->kind == ATOM_CHECK && sum > 0)
            sum = 1;
        if (!fits_coefficient(sum))
            return nullptr;
        algebra->buffer[count++] = (struct term){atom, (int64_t)sum};
    }
    wide_integer constant;
    if (__builtin_add_overflow((wide_integer)first->constant * first_factor,
                               (wide_integer)second->constant * second_factor, &constant) ||
        constant != (int64_t)constant)
        return nullptr;
    return make_form(algebra, (int64_t)constant, algebra->buffer, count);
}

struct form *add_forms(struct algebra *algebra, struct form *first, struct form *second)
{
    if (equals_constant(first, 0) || equals_constant(second, 0))
        return equals_constant(first, 0) ? second : first;
    return combine_forms(algebra, first, 1, second, 1);
}

struct form *subtract_forms(struct algebra *algebra, struct form *first, struct form *second)
{
    return equals_constant(second, 0) ? first : combine_forms(algebra, first, 1, second, -1);
}

struct form *scale_form(struct algebra *algebra, struct form *form, int64_t factor)
{
    return factor == 1 ? form : combine_forms(algebra, form, factor, form, 0);
}

struct form *negate_form(struct algebra *algebra, struct form *form)
{
    return scale_form(algebra, form, -1);
}

struct form *add_constant(struct algebra *algebra, struct form *form, wide_integer constant)
{
    if (!form || constant == 0)
        return form;
    constant += form->constant;
    return constant == (int64_t)constant
               ? make_form(algebra, (int64_t)constant, form->terms, form->term_count)
               : nullptr;
}

struct form *get_terms_from(struct algebra *algebra, struct form *form, unsigned position)
{
    if (!form)
        return nullptr;
    size_t first = 0;
    while (first < form->term_count && form->terms[first].atom->position < position)
        first++;
    if (first == 0 && form->constant == 0)
        return form;
    return make_form(algebra, 0, form->terms + first, form->term_count - first);
}

struct form *divide_terms(struct algebra *algebra, struct form *form, int64_t divisor)
{
    if (!form || (divisor == 1 && form->constant == 0))
        return form;
    for (size_t index = 0; index < form->term_count; index++) {
        struct term term = form->terms[index];
        algebra->buffer[index] = (struct term){
            term.atom, term.coefficient % divisor == 0 ? term.coefficient / divisor : 0};
    }
    return make_form(algebra, 0, algebra->buffer, form->term_count);
}

struct form *substitute_atom(struct algebra *algebra, struct form *form, const struct atom *atom,
                             struct form *replacement)
{
    int64_t coefficient = form ? get_coefficient(form, atom) : 0;
    if (coefficient == 0)
        return form;
    struct form *rest = combine_forms(algebra, form, 1, atom->form, -coefficient);
    return combine_forms(algebra, rest, 1, replacement, coefficient);
}

int64_t get_coefficient(const struct form *form, const struct atom *atom)
{
    for (size_t index = 0; index < form->term_count; index++) {
        if (form->terms[index].atom == atom)
            return form->terms[index].coefficient;
    }
    return 0;
}

int64_t compute_gcd(int64_t first, int64_t second)
{
    while (second != 0) {
        int64_t remainder = second == 1 || second == -1 ? 0 : first % second;
        first = second;
        second = remainder;
    }
    return llabs(first);
}

int64_t get_common_divisor(const struct form *form)
{
    int64_t divisor = 0;
    for (size_t index = 0; index < form->term_count && divisor != 1; index++)
        divisor = compute_gcd(divisor, form->terms[index].coefficient);
    return divisor;
}

struct atom *match_atom(const struct form *form, enum atom_kind kind)
{
    if (!form || form->term_count != 1)
        return nullptr;
    struct atom *atom = form->terms[0].atom;
    return atom->form == form && atom->kind == kind ? atom : nullptr;
}
