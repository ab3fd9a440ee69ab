/* Settings by which the user vouches for something. Most of these programs break the promise that
 * they make, in order to see the setting take effect, so they are run with --expect-early. */
#include <time.h>

#include "harness/witness.h"

SCENARIO(waits_return_early)
{
    EACH_ROUND (value) {
        produce(NULL, kit.scratch, value);
        CRITICAL_WAIT(NULL);
    }
}

SCENARIO(waits_are_real)
{
    expect_real_waits(NULL);
}

SCENARIO(other_kernel)
{
    warm_up(NULL);
}

/* Hands a kernel a pinned pointer, after which any kernel may be using it. */
SCENARIO(pointer_escapes)
{
    int *pinned = pinned_buffer();

    for (int value = 1; value <= ROUNDS; value++) {
        launch_fill(NULL, pinned, value, SLOW_US);
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(pinned, value);
    }
}

/* As Kokkos passes a large functor: through a symbol, before each launch. */
SCENARIO(arguments_in_symbol)
{
    int *pinned = pinned_buffer();
    CUdeviceptr symbol;

    CHECK(cuModuleGetGlobal(&symbol, NULL, kit.module, "symbol_target"));
    for (int value = 1; value <= WARM_UP_WAITS; value++) {
        CHECK(cuMemcpyHtoD(symbol, &pinned, sizeof pinned));
        LAUNCH(basic_kernel("fill_symbol_target"), NULL, &value, &(unsigned){SLOW_US});
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(pinned, value);
    }
}

SCENARIO(waits_behind_pinned_writes_return_early)
{
    int *pinned = pinned_buffer();

    EACH_ROUND (value) {
        produce(NULL, pinned, value);
        CRITICAL_WAIT(NULL);
    }
}

SCENARIO(clocks_run_ahead)
{
    EACH_ROUND (value) {
        produce(NULL, kit.scratch, value);
        CHECK(cuStreamSynchronize(NULL));
        CRITICAL(clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0}));
    }
}
