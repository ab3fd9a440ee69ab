/* The flat program that computes a summary's ranges at a launch. Each step assigns the next slot.
 * The steps, and then the ranges, consume the sums in order, and the sums consume the terms. */
#ifndef SLIPSTREAM_ANALYSIS_PROGRAM_H
#define SLIPSTREAM_ANALYSIS_PROGRAM_H

#include "atom_kind.h"

/* The slots are on the stack of the launching thread. The first ones hold the launch's block size,
 * then its grid size, then the arguments that the program reads. */
constexpr unsigned MAX_SLOT_COUNT = 768;
constexpr unsigned DIMENSION_SLOT_COUNT = 6;

struct program_argument {
    uint16_t offset;
    uint8_t size;
};

struct program_step {
    enum atom_kind kind;
    uint8_t operand_count;
    uint8_t width;
    bool is_signed;
};

/* A sum starts with an entry that has the count of its terms as `slot`, and its constant. */
struct program_term {
    int64_t coefficient;
    uint32_t slot;
};

/* Consumes a sum for the base, and two more for the bounds if it has them. */
struct program_range {
    int64_t bias;
    bool has_bounds;
};

struct range_program {
    unsigned argument_count, step_count;
    const struct program_argument *arguments;
    const struct program_step *steps;
    const struct program_term *terms;
    const struct program_range *ranges;
};

#endif
