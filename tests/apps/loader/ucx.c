/* Installs the CUDA memory hooks of a real UCX, whose libucs the environment variable UCX_LIBRARY
 * names. The program declares the little that it uses, so that it builds without UCX. */
#include <dlfcn.h>
#include <stdlib.h>

#include "harness/witness.h"

enum { EVENT_ALLOCATE = 1 << 20, EVENT_FREE = 1 << 21, BLOCK_COUNT = 50 };

typedef void (*event_handler)(int type, void *event, void *argument);

static int free_event_count;

static void count_event(int type, void *event, void *argument)
{
    (void)event, (void)argument;
    free_event_count += type == EVENT_FREE;
}

SCENARIO(sees_every_free)
{
    int8_t (*set_handler)(int events, int priority, event_handler handler, void *argument);
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test chooses the library */
    void *library = dlopen(getenv("UCX_LIBRARY"), RTLD_LAZY | RTLD_GLOBAL);
    CUresult (*resolved_free)(CUdeviceptr address);

    if (!library)
        FAIL("dlopen failed: %s", dlerror());
    *(void **)&set_handler = dlsym(library, "ucm_set_event_handler");
    CHECK(set_handler(EVENT_ALLOCATE | EVENT_FREE, 0, count_event, NULL));

    /* UCX's fallback, which edits import tables, would miss this path. */
    CHECK(cuGetProcAddress("cuMemFree", (void **)&resolved_free, CUDA_VERSION, 0, NULL));
    for (int i = 0; i < BLOCK_COUNT; i++)
        CHECK(resolved_free(ADDRESS(device_buffer())));
    EXPECT_EQUAL(free_event_count, BLOCK_COUNT);
    warm_up(NULL);
}
