/* Compiles ranges into a range program. */
#ifndef SLIPSTREAM_ANALYSIS_COMPILE_H
#define SLIPSTREAM_ANALYSIS_COMPILE_H

#include "program.h"
#include "ranges.h"

struct compiled_program {
    VECTOR(struct program_argument) arguments;
    VECTOR(struct program_step) steps;
    VECTOR(struct program_term) terms;
    VECTOR(struct program_range) ranges;
};

/* A range whose bounds do not fit into MAX_SLOT_COUNT slots becomes unbounded. */
struct compiled_program compile_ranges(struct algebra *algebra, struct range_list ranges);

#endif
