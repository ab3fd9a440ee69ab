/* Creates atoms, and derives their properties. */
#ifndef SLIPSTREAM_ANALYSIS_ATOM_H
#define SLIPSTREAM_ANALYSIS_ATOM_H

#include "interval.h"

/* Returns a varying atom that differs from every other. */
struct atom *create_leaf(struct algebra *algebra, enum atom_kind kind, unsigned position,
                         struct interval range);

/* Returns the unique atom with these operands, or NULL if one that `kind` needs is NULL. */
struct form *derive_atom(struct algebra *algebra, enum atom_kind kind, struct form *first,
                         struct form *second);

/* The same for the identifying members of `key`. */
struct form *intern_atom(struct algebra *algebra, const struct atom *key);

struct form *make_argument(struct algebra *algebra, unsigned offset, unsigned width);

/* `kind` is ATOM_BLOCK_SIZE or ATOM_GRID_SIZE. */
struct form *make_dimension(struct algebra *algebra, enum atom_kind kind, unsigned axis);

/* Derives the properties of `atom` again, after its operands or inputs have changed. */
void update_atom(struct atom *atom);

unsigned get_operand_count(enum atom_kind kind);

/* Returns whether the term can be an address, or a part of one, and not only an index. */
bool is_pointer_term(struct term term);

/* Returns whether any term can be one. That includes NULL. */
bool has_pointer_term(const struct form *form);

/* The same for the varying terms. */
bool has_varying_pointer(const struct form *form);

/* Returns whether `form` can be the distance between two allocations. */
bool has_pointer_difference(const struct form *form);

/* Returns whether `form` subtracts a pointer that the kernel dereferences, in any unit. */
bool has_distance(const struct form *form);

/* Accepts NULL. */
bool uses_arguments(const struct form *form);

/* Returns a 64-bit argument that `form` adds, or NULL. Prefers one that is dereferenced. */
const struct atom *find_pointer_argument(const struct form *form);

#endif
