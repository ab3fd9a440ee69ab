/* Picks the fastest of several variants of a kernel by the CPU's cycle counter. */
#include <x86intrin.h>

#include "harness/witness.h"

enum { VARIANT_COUNT = 4, REPEAT_COUNT = 15 };

/* Returns the minimum over several launches, which preemption cannot raise. */
static unsigned long long measure_cycles(unsigned delay_us)
{
    unsigned long long minimum = ~0ULL;

    for (int i = 0; i < REPEAT_COUNT; i++) {
        unsigned long long start = __rdtsc();

        launch_fill(NULL, kit.scratch, i, delay_us);
        CRITICAL_WAIT(NULL);

        unsigned long long cycles = __rdtsc() - start;

        if (cycles < minimum)
            minimum = cycles;
    }
    return minimum;
}

SCENARIO(picks_fastest_variant)
{
    warm_up(NULL);
    for (int round = 0; round < ROUNDS; round++) {
        unsigned long long best_cycles = ~0ULL;
        int fastest = round % VARIANT_COUNT, best = -1;

        for (int variant = 0; variant < VARIANT_COUNT; variant++) {
            unsigned long long cycles = measure_cycles(variant == fastest ? SLOW_US / 2 : SLOW_US);

            if (cycles < best_cycles) {
                best_cycles = cycles;
                best = variant;
            }
        }
        EXPECT_EQUAL(best, fastest);
    }
}

SCENARIO(repeats_a_step)
{
    for (int step = 0; step < 500; step++) {
        for (int i = 0; i < 8; i++)
            launch_fill(NULL, kit.scratch, i, 0);
        CHECK(cuStreamSynchronize(NULL));
    }
}
