/* A checked job in flat form: nodes that decide its code, and the arguments for this run. */
#pragma once

#include "job.h"

/* A node's operands are the nodes just before it. */
enum node_kind {
    NODE_FIELD,       /* a value among the arguments */
    NODE_POINTER,     /* a pointer among the arguments */
    NODE_ARRAY,       /* pointer */
    NODE_STRIDED,     /* pointer, stride */
    NODE_COUNTING,    /* first, step, start */
    NODE_CONSTANT,    /* value */
    NODE_TRANSFORMED, /* source, operator with its operands */
    NODE_PARAMETER,   /* of an operator */
    NODE_OPERATOR,    /* parameters, captures */
    NODE_BINDING,     /* the thing bound; for a range, then its length */
};

struct node {
    uint8_t kind;     /* enum node_kind */
    uint8_t role;     /* enum role: of a binding or an operator */
    uint8_t operands; /* of an operator */
    bool is_aligned;  /* an array that starts at a multiple of 16 bytes */
    const slip_type *type;
    const char *text; /* a binding's or capture's name, or an operator's expression */
};

/* The start of every kernel's arguments. source.c declares the same for generated code. */
#define COMMON_ARGUMENTS                                                                           \
    int64_t n, run;                                                                                \
    void *result, *cells, *splits;                                                                 \
    uint32_t result_tag, cell_tag;

enum { MAX_NODES = 160, ARGUMENTS_SIZE = 4080 };

struct arguments {
    _Alignas(16) COMMON_ARGUMENTS unsigned char fields[ARGUMENTS_SIZE - 48];
};

/* A device block takes a tile of threads * rows * width elements. Each thread takes `rows` groups
 * of `width` neighbours. */
struct shape {
    int threads, rows, width;
    int splits_first; /* a merge finds its tiles in a launch of its own */
    int is_parallel;  /* on the host */
};

struct plan {
    const struct job *job;
    struct shape shape;
    bool is_wide; /* indexes need 64 bits */
    const slip_type *result_type;
    int result_count;
    int node_count;
    size_t fields_size;
    struct node nodes[MAX_NODES];
    struct arguments arguments;
};

bool sl_plan(struct call *call, const struct job *job, struct plan *plan);

/* Both the plan and generated code put a field at the next multiple of this. */
static inline size_t field_alignment(const struct node *node)
{
    return node->kind == NODE_FIELD && node->type->alignment > 8 ? node->type->alignment : 8;
}

/* Of the values in a sum. */
static inline int summed_size(const struct job *job)
{
    return job->sum.type ? job->sum.type->size * job->sum.values : 0;
}

static inline size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static inline bool is_range_role(enum role role)
{
    return role >= READ && role <= STREAM_OUT;
}

static inline bool is_streamed(enum role role)
{
    return role == STREAM_IN || role == PAIRED_IN || role == STREAM_OUT;
}

static inline bool is_written(enum role role)
{
    return role == WRITE || role == STREAM_OUT;
}
