/* Finds launch-invariant upper bounds of forms. It eliminates the last varying atom of a form by
 * the facts that limit it (search.c, slack.c) and by its definition (definitions.c), and keeps the
 * least result. What only a launch can decide, such as the absence of wraparound, becomes a check
 * within the bound. */
#ifndef SLIPSTREAM_ANALYSIS_PROVER_H
#define SLIPSTREAM_ANALYSIS_PROVER_H

#include "bound.h"
#include "facts.h"

struct prover {
    struct algebra *algebra;
    struct fact_table *facts;
    struct map cache;
    unsigned depth;
    size_t step_count, step_limit;
    unsigned open_phi_count; /* of the loop phis whose bounds are in progress */
    unsigned generation;     /* changes whenever one of those completes */
};

struct prover *create_prover(struct kernel *kernel);

/* Renews the budget of steps. Once that is spent, bounds are infinite. */
void start_query(struct prover *prover);

struct form *find_upper_bound(struct prover *prover, const struct context *context,
                              struct form *form);

struct bound_pair find_bounds(struct prover *prover, const struct context *context,
                              struct form *form);

/* The following connect the parts of the prover. */

/* Returns a check that `form` is at most `limit`. */
struct form *require_at_most(struct prover *prover, const struct context *context,
                             struct form *form, wide_integer limit);

/* Returns a check that `form` is at most its unwrapped form, or with `sign` -1 at least that. */
struct form *require_unwrapped(struct prover *prover, const struct context *context,
                               struct form *form, int sign);

/* Returns a check that `form` equals its unwrapped form. */
struct form *require_exact(struct prover *prover, const struct context *context, struct form *form);

/* Bounds `form`, given that `known` is at most `bound`. Both have `atom`, with the same sign. */
struct form *eliminate_atom(struct prover *prover, const struct context *context, struct form *form,
                            const struct atom *atom, struct form *known, struct form *bound);

/* Returns true if the caller must compute the bound, and then call finish_bound. */
bool start_bound(struct prover *prover, struct cached_bound *cache);
struct form *finish_bound(struct prover *prover, struct cached_bound *cache, struct form *bound);

/* Returns the bound of the direction of `fact`. */
struct form *get_fact_bound(struct prover *prover, struct fact *fact);

/* Bounds `direction` by the definition of its last atom. */
struct form *apply_definition(struct prover *prover, const struct context *context,
                              struct form *direction);

#endif
