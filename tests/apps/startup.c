/* Programs whose time goes to one thing, and the opt-ins for start-up. */
#include <unistd.h>

#include "harness/kit.h"

enum { PHASE_US = 300000, KERNEL_US = 5000, POLL_US = 1000, POLL_COUNT = 10000 };

BARE_SCENARIO(prepares_input)
{
    usleep(PHASE_US);
    kit_start();
    warm_up(nullptr);
}

SCENARIO(short_job)
{
    warm_up(nullptr);
}

SCENARIO(long_kernels)
{
    for (int i = 0; i < 4 * PHASE_US / KERNEL_US; i++) {
        launch_fill(nullptr, kit.scratch, i, KERNEL_US);
        EXPECT_DEVICE(nullptr, kit.scratch, i);
    }
}

SCENARIO(host_work)
{
    warm_up(nullptr);
    usleep(4 * PHASE_US);
}

BARE_SCENARIO(finds_context)
{
    int is_active = 0;

    CHECK(cuInit(0));
    for (int i = 0; i < POLL_COUNT && !is_active; i++) {
        usleep(POLL_US);
        CHECK(cuDevicePrimaryCtxGetState(0, &(unsigned){}, &is_active));
    }
    EXPECT(is_active);
    kit_start();
    warm_up(nullptr);
}

BARE_SCENARIO(exits_at_once)
{
}
