/* Generates programs of integer arithmetic, guards and loops, in which wraparound is defined. */
#ifndef SLIPSTREAM_TESTS_GENERATOR_H
#define SLIPSTREAM_TESTS_GENERATOR_H

#include "machine.h"

void generate_program(uint64_t *state, struct program *program);

/* Favors small values, and those near the limits of a 32-bit type. */
int64_t generate_scalar(uint64_t *state);

#endif
