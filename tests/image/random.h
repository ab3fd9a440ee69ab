#ifndef SLIPSTREAM_TESTS_RANDOM_H
#define SLIPSTREAM_TESTS_RANDOM_H

#include <stdint.h>

/* Returns 40 random bits. */
static inline uint64_t generate_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 24;
}

#endif
