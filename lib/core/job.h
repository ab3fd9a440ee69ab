/* A job is one run of a primitive: the ranges, values and operators that it is bound to, and a few
 * statements of C that are fused into it. Both back ends compile the same statements.
 *
 * In the statements, a binding called NAME gives:
 *     any but an operator    the type NAME_t, and HAS_NAME for #ifdef
 *     a range                NAME(i) and NAME_length; if written, also set_NAME(i, value)
 *     a streamed range       it.NAME, its element i, which the primitive loads or stores in bulk
 *     a paired range         also it.NAME_beside: its element i - 1, or i where there is none
 *     a value                NAME
 *     an operator            NAME(), NAME(x) or NAME(x, y)
 * They also see i, the length n, and `it`, which carries one element from statement to statement.
 *
 *     primitive   runs, in this order
 *     MAP         compute; emit; finish
 *     REDUCE      compute sets it.sum; combine sets sum from x and y; finish sees total if n > 0
 *     SCAN        as REDUCE; then emit sees sum (inclusive) and, if i > 0, before (exclusive)
 *     SELECT      compute sets it.keep; emit sees rank, the number kept before i; finish sees kept
 *     MERGE       merges left and right into out, with left_values, right_values and out_values
 *                 if bound; finish sees kept
 *     SORT_TILES  sorts each tile of left into out, with left_values and out_values if bound
 * finish runs once, and sets result[0] and result[1], which start as zero. */
#pragma once

#include "call.h"

enum primitive { MAP, REDUCE, SCAN, SELECT, MERGE, SORT_TILES };

enum role {
    UNBOUND,
    READ,
    STREAM_IN,
    PAIRED_IN,
    WRITE,
    STREAM_OUT,
    VALUE,
    OPERATOR,
    MUTATOR, /* an operator that yields x, as its expression has left it */
};

struct binding {
    enum role role;
    const char *name;
    const void *thing;      /* a range, value or operator; null leaves the name unbound */
    int64_t length;         /* that a range needs */
    const slip_type *other; /* what a range or value converts to or from, or an operator yields */
    const slip_type *x, *y; /* an operator's parameters */
    bool takes_rest;        /* an output for what a compaction does not keep */
};

/* What a merge emits. Without MERGE_PAIRS it emits every element, and left's first among equals. */
enum {
    MERGE_PAIRS = 1,     /* match equal elements one to one, and emit only what is named below */
    MERGE_LEFT_ONLY = 2, /* left's unmatched elements */
    MERGE_RIGHT_ONLY = 4,
    MERGE_MATCHED = 8, /* left's element of each pair */
    MERGE_RUNS = 16,   /* left and right are one range: merge each two sorted runs in it */
};

/* String literals only: kernels are cached by these addresses. */
struct statements {
    const char *helpers; /* definitions that come before the rest */
    const char *members; /* more members of `it` */
    const char *compute, *combine, *emit, *finish;
    const char *stop; /* REDUCE: whether sum is such that later elements cannot matter */
};

/* A sum has the members value[values] and index[indexes]. */
struct sum_layout {
    const slip_type *type;
    int values, indexes;
};

enum { MAX_BINDINGS = 9 };

struct job {
    enum primitive primitive;
    int64_t length;
    struct binding bindings[MAX_BINDINGS];
    struct statements code;
    struct sum_layout sum;
    unsigned merge;   /* MERGE_ flags */
    int64_t run;      /* for MERGE_RUNS: a power of two times the tile that SORT_TILES sorts */
    bool is_slow;     /* an element takes many steps, so a thread should take few elements */
    bool in_place;    /* a tile may overwrite what an earlier tile reads */
    bool looks_ahead; /* a paired range has element i + 1 beside element i */
    bool is_dry;      /* emit nothing */
};

static inline struct binding bind_range(enum role role, const char *name, const slip_range *range,
                                        int64_t length, const slip_type *other)
{
    return (struct binding){role, name, range, length, .other = other};
}

static inline struct binding reads(const char *name, const slip_range *range)
{
    return bind_range(READ, name, range, 0, NULL);
}

/* A streamed range needs the job's length. */
static inline struct binding streams(const char *name, const slip_range *range)
{
    return bind_range(STREAM_IN, name, range, 0, NULL);
}

static inline struct binding streams_as(const char *name, const slip_range *range,
                                        const slip_type *to)
{
    return bind_range(STREAM_IN, name, range, 0, to);
}

static inline struct binding pairs(const char *name, const slip_range *range)
{
    return bind_range(PAIRED_IN, name, range, 0, NULL);
}

static inline struct binding writes(const char *name, const slip_range *range, int64_t length,
                                    const slip_type *from)
{
    return bind_range(WRITE, name, range, length, from);
}

static inline struct binding fills(const char *name, const slip_range *range, const slip_type *from)
{
    return bind_range(STREAM_OUT, name, range, 0, from);
}

static inline struct binding holds(const char *name, const slip_value *value, const slip_type *to)
{
    return (struct binding){VALUE, name, value, .other = to};
}

static inline struct binding applies(const char *name, const slip_op *op, const slip_type *yields,
                                     const slip_type *x, const slip_type *y)
{
    return (struct binding){OPERATOR, name, op, .other = yields, .x = x, .y = y};
}

/* An operator that yields a bool. */
static inline struct binding tests(const char *name, const slip_op *op, const slip_type *x,
                                   const slip_type *y)
{
    return applies(name, op, NULL, x, y);
}
