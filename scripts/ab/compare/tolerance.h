/* Applies --tolerance and --abs-tolerance. */
#ifndef SLIPSTREAM_AB_TOLERANCE_H
#define SLIPSTREAM_AB_TOLERANCE_H

#include "findings.h"
#include "text/tokens.h"

/* The tolerated change that came closest to the limit. */
struct largest_change {
    uint32_t line_number; /* 0 if there is none */
    double fraction_of_limit;
    struct excerpt plain, shim;
};

bool is_within_tolerance(struct tolerance tolerance, const struct token *plain,
                         const struct token *other);

/* The same, and records a tolerated change in `largest`. */
bool tolerate_change(struct largest_change *largest, struct tolerance tolerance,
                     const struct token *plain, const struct token *shim, uint32_t line_number);

#endif
