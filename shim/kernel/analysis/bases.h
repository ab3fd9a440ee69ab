/* Finds the pointers from which an address can be derived. */
#ifndef SLIPSTREAM_ANALYSIS_BASES_H
#define SLIPSTREAM_ANALYSIS_BASES_H

#include "kernel.h"

struct base {
    const struct object *object; /* NULL for an argument */
    const struct atom *argument;
    struct form *terms; /* the address's terms that come from the arguments alone */
    int64_t bias;       /* what to add to those for an address within the allocation */
};

struct resolution {
    VECTOR(struct base) bases;
    unsigned flags; /* SUMMARY_LOADS_POINTER, and others, if the bases are incomplete */
    bool may_be_null;

    /* What the address adds to whichever base it has. NULL unless that is the same for each. */
    struct form *common_offset;
};

/* Returns an equal address in which as many terms as possible are visible. */
struct form *normalize_address(struct algebra *algebra, struct form *address);

/* `address` is normalized. With `omits_narrow_terms`, offsets that come from 32-bit arguments are
 * no part of a base, which gives fewer bases. */
const struct resolution *resolve_address(struct kernel *kernel, struct form *address,
                                         bool omits_narrow_terms);

/* Returns the last term of `address` that must be resolved, or NULL. */
const struct term *find_indirect_term(const struct form *address);

#endif
