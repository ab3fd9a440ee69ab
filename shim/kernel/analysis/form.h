/* Symbolic integers. A form is a constant plus multiples of atoms, over unbounded integers. A
 * register of w bits holds its form modulo 2^w, so only an extension can make a wraparound visible.
 *
 * Forms and derived atoms are unique, so equal pointers mean equal expressions. NULL is an unknown
 * value, or no bound. Each function returns NULL for a NULL operand, and if a coefficient
 * overflows.
 */
#ifndef SLIPSTREAM_ANALYSIS_FORM_H
#define SLIPSTREAM_ANALYSIS_FORM_H

#include "atom_kind.h"
#include "map.h"

constexpr unsigned MAX_TERM_COUNT = 24;

__extension__ typedef __int128 wide_integer;

/* The values that an expression can have in any launch. */
struct interval {
    wide_integer low, high; /* -INTERVAL_INFINITY and INTERVAL_INFINITY if there is no limit */
};

static const wide_integer INTERVAL_INFINITY = (wide_integer)1 << 100;

struct term {
    struct atom *atom;
    int64_t coefficient;
};

/* A position tells where the last varying value of an expression is defined. */
constexpr unsigned POSITION_INVARIANT = 0; /* the same throughout a launch */
constexpr unsigned POSITION_ENTRY = 1;     /* otherwise 1 + the position of the defining block */

struct form {
    struct form *unwrapped; /* caches unwrap_form */
    unsigned number;        /* in order of creation */
    unsigned position;
    int64_t constant;
    size_t term_count;
    struct term terms[]; /* ordered by position, then by creation */
};

struct phi_input {
    struct form *value;
    const struct edge *edge;
};

struct atom {
    enum atom_kind kind;
    uint8_t width; /* in bits */
    bool is_signed;
    int32_t offset; /* of an argument; the axis of a launch dimension */
    struct form *operands[MAX_ATOM_OPERANDS];

    /* The members above identify a derived atom. */
    struct interval range;
    struct form *form;  /* the atom alone */
    uint64_t leaf_mask; /* a Bloom filter of the varying atoms on which it depends */
    unsigned index, position;
    bool may_hold_pointer;
    bool may_hold_distance; /* from one pointer to another, in any unit */
    bool uses_arguments;
    bool uses_data;       /* it can depend on what the kernel loads, or on an object's address */
    bool is_dereferenced; /* an argument that the kernel uses as an address */
    unsigned input_count; /* of a phi; a loop's has only those of its back edges */
    union {
        struct phi_input *inputs;
        const struct object *object;
        const struct access *load; /* of an ATOM_LOAD, or of an ATOM_OPAQUE that is loaded */
    };
};

struct algebra {
    struct workspace *workspace;
    struct map forms, derived_atoms;
    VECTOR(struct atom *) atoms;
    struct form *candidate; /* is compared with the known forms */
    struct term buffer[2 * MAX_TERM_COUNT];
};

struct form *make_constant(struct algebra *algebra, int64_t value);

/* Returns first * first_factor + second * second_factor. */
struct form *combine_forms(struct algebra *algebra, struct form *first, int64_t first_factor,
                           struct form *second, int64_t second_factor);

struct form *add_forms(struct algebra *algebra, struct form *first, struct form *second);
struct form *subtract_forms(struct algebra *algebra, struct form *first, struct form *second);
struct form *scale_form(struct algebra *algebra, struct form *form, int64_t factor);
struct form *negate_form(struct algebra *algebra, struct form *form);
struct form *add_constant(struct algebra *algebra, struct form *form, wide_integer constant);

/* Returns the sum of `constant` and the `count` ordered `terms`, without those that are 0. */
struct form *make_form(struct algebra *algebra, int64_t constant, const struct term *terms,
                       size_t count);

/* Returns the terms whose position is at least `position`, without the constant. */
struct form *get_terms_from(struct algebra *algebra, struct form *form, unsigned position);

/* Returns the terms that are multiples of `divisor`, each divided by it, without the constant. */
struct form *divide_terms(struct algebra *algebra, struct form *form, int64_t divisor);

struct form *substitute_atom(struct algebra *algebra, struct form *form, const struct atom *atom,
                             struct form *replacement);

/* Returns 0 if `form` has no such term. */
int64_t get_coefficient(const struct form *form, const struct atom *atom);

/* Returns the greatest common divisor of the coefficients, which is 0 for a constant. */
int64_t get_common_divisor(const struct form *form);

int64_t compute_gcd(int64_t first, int64_t second);

/* Returns NULL unless `form` is exactly one atom of this kind. */
struct atom *match_atom(const struct form *form, enum atom_kind kind);

static inline bool is_constant(const struct form *form)
{
    return form && form->term_count == 0;
}

static inline bool equals_constant(const struct form *form, int64_t value)
{
    return form && form->term_count == 0 && form->constant == value;
}

static inline bool is_invariant(const struct form *form)
{
    return form && form->position == POSITION_INVARIANT;
}

static inline struct term get_last_term(const struct form *form)
{
    return form->terms[form->term_count - 1];
}

#endif
