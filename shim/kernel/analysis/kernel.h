/* What the steps of the analysis know about a kernel. */
#ifndef SLIPSTREAM_ANALYSIS_KERNEL_H
#define SLIPSTREAM_ANALYSIS_KERNEL_H

#include "arithmetic.h"
#include "flow.h"

/* What one instruction does to memory through one address. */
struct access {
    const struct instruction *instruction;
    const struct block *block;
    struct form *address;
    struct form *size;  /* in bytes; NULL if it is not known */
    struct form *guard; /* a predicate */
    enum state_space space;
    bool is_read, is_written;
    bool may_be_global; /* is set once the address has been resolved */
};

/* A write of one value to a private object. */
struct private_store {
    const struct private_store *previous; /* to the same object */
    const struct access *access;
    struct form *offset; /* in the object */
    struct form *value;
    unsigned size;
    size_t sequence_number; /* the count of accesses so far */
};

struct object_state {
    struct form *address; /* NULL until it is used */
    const struct private_store *last_store;
    bool is_written_indirectly; /* is set by find_indirect_stores */
    bool supplies_pointer;      /* an address has been traced through it */
};

struct kernel {
    struct workspace *workspace;
    struct algebra *algebra;
    const struct code *code;
    struct flow flow;

    struct form **conditions;         /* by edge: the predicate under which it is taken */
    struct form **counters;           /* by the position of a loop's header: an ATOM_COUNTER */
    VECTOR(struct access *) accesses; /* in the order of the blocks */
    struct object_state *objects;     /* by index */
    size_t last_indirect_store;       /* the sequence number of one whose object is not known */

    /* A load can follow a store to private memory only if no later store, nor one through a
     * pointer, comes between them. A second pass over the kernel knows those from the first. */
    const struct object_state *first_pass_objects; /* NULL in the first pass */
    bool needs_second_pass;
};

/* Returns the position of the values that `block` defines. */
static inline unsigned get_value_position(const struct block *block)
{
    return POSITION_ENTRY + block->position;
}

/* Returns whether `form`, which is used in `loop`, is the same in each of its iterations. */
static inline bool is_loop_invariant(const struct form *form, const struct loop *loop)
{
    return form && form->position < get_value_position(loop->header);
}

#endif
