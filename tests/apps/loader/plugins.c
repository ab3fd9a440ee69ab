/* Loads libraries, and looks up functions, while waits are deferred. The environment variable
 * PLUGIN holds the path of the library. */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/witness.h"

enum { SCAN_WAIT_COUNT = 20000, CALLBACK_US = 20000 };

static void *plugin;

static void load_plugin(void)
{
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test chooses the library */
    plugin = dlopen(getenv("PLUGIN"), RTLD_NOW);
    if (!plugin)
        FAIL("dlopen failed: %s", dlerror());
}

/* Runs `action` after a wait that is deferred, if any is, and checks that it drained that wait. */
static void run_behind_deferred_wait(void (*action)(void))
{
    EACH_ROUND (value) {
        produce(NULL, kit.scratch, value);
        CRITICAL_WAIT(NULL);
    }
    for (int value = 1; value < ROUNDS && produced(); value++) {
        produce(NULL, kit.scratch, value);
        CRITICAL_WAIT(NULL);
    }
    action();
    EXPECT(produced());
}

static void launch_and_wait(int count)
{
    for (int i = 0; i < count; i++) {
        launch_fill(NULL, kit.scratch, i, 0);
        CHECK(cuStreamSynchronize(NULL));
    }
}

SCENARIO(load_ends_deferral)
{
    run_behind_deferred_wait(load_plugin);
    expect_real_waits(NULL);
}

SCENARIO(load_after_unload_ends_deferral)
{
    void *other = dlopen("libm.so.6", RTLD_NOW);

    warm_up(NULL);
    CHECK(dlclose(other));
    load_plugin();
    expect_real_waits(NULL);
}

static void load_into_new_namespace(void)
{
    EXPECT(dlmopen(LM_ID_NEWLM, "libm.so.6", RTLD_NOW));
}

SCENARIO(new_namespace_ends_deferral)
{
    run_behind_deferred_wait(load_into_new_namespace);
    expect_real_waits(NULL);
}

SCENARIO(many_waits_after_load)
{
    load_plugin();
    launch_and_wait(SCAN_WAIT_COUNT);
}

/* The plugin calls an unknown entry point, and loads no device code. */
SCENARIO(plugin_reads_through_a_view)
{
    CUresult (*map_to_host)(void **view, CUdeviceptr address);
    int *block = device_buffer();
    void *view;

    run_behind_deferred_wait(load_plugin);
    *(void **)&map_to_host = dlsym(plugin, "map_to_host");
    CHECK(map_to_host(&view, ADDRESS(block)));
    for (int value = 1; value < ROUNDS; value++) {
        produce(NULL, block, value);
        CRITICAL_WAIT(NULL);
        EXPECT_HOST(view, value);
    }
}

static int (*found_clock)(clockid_t clock, struct timespec *time);

static void read_found_clock(void)
{
    struct timespec time;

    CHECK(found_clock(CLOCK_MONOTONIC, &time));
}

/* As Python's ctypes does. */
SCENARIO(clock_from_libc_handle)
{
    *(void **)&found_clock = dlsym(dlopen("libc.so.6", RTLD_NOW), "clock_gettime");
    expect_settled_by("clock_gettime from libc's handle", read_found_clock);
}

SCENARIO(clock_from_next_object)
{
    void *(*find_next)(const char *name);

    load_plugin();
    *(void **)&find_next = dlsym(plugin, "find_next");
    *(void **)&found_clock = find_next("clock_gettime");
    expect_settled_by("clock_gettime from RTLD_NEXT", read_found_clock);
}

SCENARIO(clock_from_vdso)
{
    void *vdso = dlopen("linux-vdso.so.1", RTLD_NOW);

    if (!vdso)
        skip("the process has no vDSO");
    *(void **)&found_clock = dlsym(vdso, "__vdso_clock_gettime");
    expect_settled_by("__vdso_clock_gettime", read_found_clock);
}

SCENARIO(driver_function_from_next_object)
{
    EXPECT(!dlsym(RTLD_NEXT, "cuOfNoLibrary"));
    EXPECT(dlsym(RTLD_NEXT, "cuMemAlloc_v2"));
}

static atomic_bool is_loader_locked;

static int call_driver_in_callback(struct dl_phdr_info *info, size_t size, void *data)
{
    size_t free_bytes, total_bytes;

    (void)info, (void)size, (void)data;
    is_loader_locked = true;
    usleep(CALLBACK_US);
    CHECK(cuMemGetInfo(&free_bytes, &total_bytes));
    return 1;
}

static void *hold_loader_lock(void *unused)
{
    CHECK(cuCtxSetCurrent(kit.context));
    dl_iterate_phdr(call_driver_in_callback, NULL);
    return unused;
}

/* Run with threads = order, so that the first scan starts beside the other thread. */
SCENARIO(scan_beside_holder_of_loader_lock)
{
    pthread_t thread;

    launch_fill(NULL, kit.scratch, 0, 0);
    CHECK(pthread_create(&thread, NULL, hold_loader_lock, NULL));
    while (!is_loader_locked)
        sched_yield();
    warm_up(NULL);
    CHECK(pthread_join(thread, NULL));
}
