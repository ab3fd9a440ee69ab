/* The inequalities that hold at each point of a kernel, from its branches and its loops. */
#ifndef SLIPSTREAM_ANALYSIS_FACTS_H
#define SLIPSTREAM_ANALYSIS_FACTS_H

#include "unrolling.h"

/* A fact is that its `excess` is at most a slack, which depends on the kind and is usually 0. */
enum fact_kind {
    FACT_REACHABILITY, /* no excess: the point is reached only if the invariant `source` is >= 0 */
    FACT_ASSUMED,      /* the slack is `source` */
    FACT_GUARD,        /* `source` <= 0 */
    FACT_NONZERO,      /* `source` != 0 */
    FACT_UNSIGNED,     /* the unsigned extension `source` is at most `limit`, so it did not wrap */
    FACT_DIVIDEND,     /* `source` equals `limit`, which is made of its quotient and remainder */
    FACT_LOOP,         /* `source` <= 0 in the previous iteration; `limit` is the first excess */
    FACT_COUNTER,      /* `source` is the counter times `limit` */
    FACT_COUNTED,      /* the loop ends when `source`, which starts as `limit`, is 0 */
    FACT_REMAINDER,    /* a remainder loop stays within `trips.distance` */
    FACT_MAIN_LOOP,    /* so does a main loop, which continues if `source` <= 0 */
};

/* A bound that is computed on demand. */
struct cached_bound {
    struct form *bound;
    enum { BOUND_UNKNOWN, BOUND_IN_PROGRESS, BOUND_KNOWN } state;
    unsigned generation; /* 0, or the prover's generation for which alone it is valid */
};

struct fact {
    enum fact_kind kind;
    struct form *excess;    /* unwrapped */
    struct form *direction; /* its varying terms, without a common divisor */
    struct form *source, *limit;
    const struct trip_count *trips;
    const struct context *premises; /* under which the slack is computed */
    struct cached_bound cache;      /* of `direction` */
};

/* A list of facts. NULL is the empty one. */
struct context {
    const struct context *parent;
    struct fact *fact;
};

struct fact_table {
    struct kernel *kernel;
    const struct context **block_contexts; /* by position */
    const struct context **edge_contexts;  /* by index */
    struct map assumptions;
};

struct fact_table *collect_facts(struct kernel *kernel);

const struct context *assume_predicate(struct fact_table *table, const struct context *context,
                                       struct form *predicate);

/* Adds that the unwrapped `excess` is at most `slack`. */
const struct context *assume_bound(struct fact_table *table, const struct context *context,
                                   struct form *excess, struct form *slack);

const struct context *get_edge_context(const struct fact_table *table, const struct edge *edge);

/* Adds what holds on `edge` and not yet in the dominator of its target. */
const struct context *assume_edge(struct fact_table *table, const struct context *context,
                                  const struct edge *edge);

/* Returns a bound that is negative in a launch that cannot get from `ancestor` to `context`. */
struct form *get_reachability(struct fact_table *table, const struct context *context,
                              const struct context *ancestor);

#endif
