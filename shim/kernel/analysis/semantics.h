/* The results of the instructions that only compute. */
#ifndef SLIPSTREAM_ANALYSIS_SEMANTICS_H
#define SLIPSTREAM_ANALYSIS_SEMANTICS_H

#include "arithmetic.h"
#include "code.h"

constexpr unsigned MAX_MODELED_OPERANDS = 4;

struct computation {
    const struct mnemonic *mnemonic;
    size_t source_count, result_count;
    unsigned result_width; /* of the first destination's register */
    struct form *sources[MAX_MODELED_OPERANDS];
    struct form *results[MAX_MODELED_OPERANDS];
};

/* Returns whether compute_results needs the sources of such an instruction. */
bool is_modeled(const struct mnemonic *mnemonic);

/* Leaves a result NULL if it is not modeled. */
void compute_results(struct algebra *algebra, struct computation *computation);

#endif
