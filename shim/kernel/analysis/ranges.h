/* Groups a kernel's global accesses by their bases, and bounds each group. */
#ifndef SLIPSTREAM_ANALYSIS_RANGES_H
#define SLIPSTREAM_ANALYSIS_RANGES_H

#include "bases.h"
#include "bound.h"

struct range {
    struct base base;
    bool is_read, is_written;
    struct bound_pair bounds; /* relative to `base.terms`: of the end, and of the negated start */
};

struct range_list {
    struct range *items;
    size_t count;
    unsigned flags; /* summary_flag bits for the addresses that the ranges do not cover */
};

/* Also sets `may_be_global` in each access. */
struct range_list compute_ranges(struct kernel *kernel);

#endif
