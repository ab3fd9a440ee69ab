/* Rewrites forms in terms of loop counters, and without wraparound. */
#ifndef SLIPSTREAM_ANALYSIS_INDUCTION_H
#define SLIPSTREAM_ANALYSIS_INDUCTION_H

#include "kernel.h"

/* Returns a form with the same low `width` bits, none of whose terms is an ATOM_ALIAS. */
struct form *expand_aliases(struct algebra *algebra, struct form *form, unsigned width);

/* Returns the value that `form` has if no extension in its terms and factors wraps around. */
struct form *unwrap_form(struct algebra *algebra, struct form *form);

/* Returns what an iteration of `loop` adds to the terms of `form` that have its counter as a
 * factor. Sets `*rest` to the other terms and the constant. */
struct form *split_progress(struct kernel *kernel, const struct loop *loop, struct form *form,
                            struct form **rest);

/* A predicate that is an atom or its negation. */
struct literal {
    const struct atom *atom;
    bool is_true;
};

constexpr size_t MAX_LITERAL_COUNT = 16;

struct literal_list {
    struct literal items[MAX_LITERAL_COUNT];
    size_t count;
};

/* The atom is NULL if `predicate` has another shape. */
struct literal match_literal(const struct form *predicate);

/* Appends literals that `predicate` implies, as long as there is space. */
void list_literals(const struct form *predicate, struct literal_list *list);

/* Lists literals that hold in each iteration of `loop` that another one follows. */
void list_continuation_literals(struct kernel *kernel, const struct loop *loop,
                                struct literal_list *list);

/* For an ATOM_NOT_POSITIVE, returns the form that is at most 0 if `literal` holds. */
struct form *get_excess(struct algebra *algebra, struct literal literal);

/* For an ATOM_IS_ZERO whose operand is `*step` times the counter of `loop` plus an invariant,
 * returns that invariant. The signs are chosen so that `*step` is positive. Otherwise NULL. */
struct form *match_counter_test(struct kernel *kernel, const struct loop *loop,
                                const struct atom *test, int64_t *step);

#endif
