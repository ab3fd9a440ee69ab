/* Programs whose time goes mostly to one cost, for the report to name. */
#include <pthread.h>
#include <signal.h>
#include <slip/slip.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counted_clock.h"
#include "harness/kit.h"

enum { STEPS = 20000, MANY_KERNELS = 10050 };

static void do_nothing(struct sim_thread *thread, const void *arguments)
{
    (void)thread;
    (void)arguments;
}

struct named {
    CUmodule module;
    CUfunction function;
};

/* An empty kernel that takes one pointer. */
/* What a kernel's PTX does with its argument, which is in %p. */
#define READS "ld.global.u32 %v, [%p];"
#define WRITES "st.global.u32 [%p], 1;"
#define LOADS_POINTER "ld.global.u64 %p, [%p]; " READS
#define SPINS "again: ld.volatile.global.u32 %v, [%p]; setp.eq.u32 %z, %v, 1; @%z bra again;"

static struct named load_kernel_with_body(const char *name, const char *body)
{
    static struct loaded {
        struct sim_kernel kernel;
        struct image image;
        char name[128], ptx[512 + sizeof(struct sim_trailer)];
    } all[MANY_KERNELS], *next = all;
    struct loaded *own = next++;

    snprintf(own->name, sizeof own->name, "%s", name);
    snprintf(
        own->ptx, sizeof own->ptx,
        ".version 8.0\n.target sm_75\n.address_size 64\n"
        ".visible .entry %s(.param .u64 pointer) {\n"
        ".reg .u64 %%p; .reg .u32 %%v; .reg .pred %%z; ld.param.u64 %%p, [pointer]; %s ret; }\n",
        name, body);
    own->kernel = (struct sim_kernel){own->name, do_nothing, {{0, sizeof(void *)}}, false, NULL};
    own->image = (struct image){own->ptx, {SIM_IMAGE_MAGIC, false, &own->kernel, NULL}, own->ptx};
    memcpy(strchr(own->ptx, '\0') + 1,
           &(struct sim_trailer){SIM_IMAGE_MAGIC, &own->image.for_stand_in},
           sizeof(struct sim_trailer));

    CUmodule module = gpu_load(&own->image);

    return (struct named){module, gpu_function(module, name)};
}

static struct named load_kernel(const char *name)
{
    return load_kernel_with_body(name, READS);
}

static void launch_and_wait(CUfunction function, void *pointer, int steps)
{
    for (int step = 0; step < steps; step++) {
        LAUNCH(function, NULL, &pointer);
        CHECK(cuStreamSynchronize(NULL));
    }
}

/* Slipstream starts to time the run in a constructor, so a scenario would come too late. */
static void count_time_if_asked(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "in_counted_time") == 0)
        count_time_from(unnoticed_time_us());
}

__attribute__((used, section(".preinit_array"))) static void (*const before_constructors)(
    int, char **) = count_time_if_asked;

BARE_SCENARIO(in_counted_time)
{
}

SCENARIO(pinned_argument)
{
    int *pinned = pinned_buffer();

    launch_and_wait(load_kernel("_ZN2ns4pokeEPi").function, pinned, STEPS);
}

SCENARIO(pinned_result)
{
    int *pinned = pinned_buffer();
    CUfunction writer = load_kernel_with_body("writer", WRITES).function;
    CUfunction reader = load_kernel("reader").function;

    for (int step = 0; step < STEPS; step++) {
        LAUNCH(writer, NULL, &pinned);
        launch_and_wait(reader, kit.scratch, 1);
    }
}

SCENARIO(templates)
{
    int *pinned = pinned_buffer();

    launch_and_wait(load_kernel("_ZN2ns4stepINS_4cellEEEvPT_").function, pinned, STEPS);
    launch_and_wait(load_kernel("_ZN2ns4stepIfEEvPT_").function, pinned, 3);
}

static void run_victim(void)
{
    CHECK(cuMemcpyHtoD(ADDRESS(kit.scratch), (void *)&kit.scratch, sizeof kit.scratch));
    launch_and_wait(load_kernel_with_body("victim", LOADS_POINTER).function, kit.scratch, STEPS);
}

SCENARIO(one_escape)
{
    launch_and_wait(load_kernel("culprit").function, pinned_buffer(), 1);
    run_victim();
}

SCENARIO(escape_in_symbol)
{
    int *pinned = pinned_buffer();
    CUdeviceptr symbol;

    CHECK(cuModuleGetGlobal(&symbol, NULL, kit.module, "symbol_target"));
    CHECK(cuMemcpyHtoD(symbol, &pinned, sizeof pinned));
    run_victim();
}

SCENARIO(plain_waits)
{
    launch_and_wait(load_kernel("plain").function, kit.scratch, STEPS);
}

static void *sleep_for_good(void *unused)
{
    pause();
    return unused;
}

SCENARIO(steps_in_company)
{
    pthread_t idler;

    CHECK(pthread_create(&idler, NULL, sleep_for_good, NULL));
    CHECK(pthread_detach(idler));
    launch_fill(NULL, kit.scratch, 0, 0);
    launch_and_wait(load_kernel_with_body("poller", SPINS).function, kit.scratch, STEPS);
}

SCENARIO(timed_steps)
{
    CUfunction function = load_kernel("timed").function;

    for (int step = 0; step < STEPS; step++) {
        launch_and_wait(function, kit.scratch, 1);
        EXPECT(time(NULL) > 0);
    }
}

SCENARIO(printed_steps)
{
    CUfunction function = load_kernel("printed").function;

    for (int step = 0; step < STEPS; step++) {
        launch_and_wait(function, kit.scratch, 1);
        puts("step");
    }
}

/* Waits until the file named by SNAPSHOT_GLOB has every launch. */
static void run_until_snapshot(void)
{
    launch_and_wait(load_kernel("plain").function, kit.scratch, STEPS);
    /* NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): the shell expands the glob */
    EXPECT(!system("unset LD_PRELOAD; until grep -qs 'launches seen.* 20000' $SNAPSHOT_GLOB; do "
                   "sleep 0.02; done"));
}

SCENARIO(killed)
{
    run_until_snapshot();
    raise(SIGKILL);
}

SCENARIO(exit_by_system_call)
{
    run_until_snapshot();
    syscall(SYS_exit_group, 0);
}

SCENARIO(exit_after_snapshot)
{
    run_until_snapshot();
    CHECK(chdir("/"));
}

SCENARIO(copy_sizes)
{
    static char host[2 * MIB + 1];
    CUdeviceptr device = ADDRESS(device_memory(2 * sizeof host));

    CHECK(cuMemcpyHtoD(device, host, 256));
    CHECK(cuMemcpyHtoD(device, host, 257));
    CHECK(cuMemcpyDtoH(host, device, sizeof host));
    CHECK(cuMemcpyDtoD(device, device + sizeof host, MIB));
    CHECK(cuMemsetD8(device, 0, 1));
}

SCENARIO(read_back_behind_long_kernel)
{
    int result;

    launch_fill(NULL, kit.scratch, 1, 200000);
    CHECK(cuMemcpyDtoH(&result, ADDRESS(kit.scratch), sizeof result));
}

/* The pool's limit is 8 MiB. */
SCENARIO(pool_misses)
{
    CHECK(cuMemFree(ADDRESS(device_memory(MIB))));
    device_memory(MIB);
    device_memory(MIB);
    device_memory((size_t)9 * MIB);
}

SCENARIO(temporaries)
{
    for (int step = 0; step < STEPS / 10; step++)
        CHECK(cuMemFree(ADDRESS(device_memory(MIB))));
}

SCENARIO(coupling_copies)
{
    CUstream streams[] = {blocking_stream(), blocking_stream()};
    int *buffers[] = {device_buffer(), device_buffer()}, host[BLOCK_THREADS];

    for (int step = 0; step < STEPS / 10; step++) {
        launch_fill(streams[0], buffers[0], step, 50);
        launch_fill(streams[1], buffers[1], step, 0);
        CHECK(cuMemcpyDtoH(host, ADDRESS(buffers[1]), sizeof host));
    }
}

SCENARIO(reloading)
{
    int *pinned = pinned_buffer();

    for (int round = 0; round < 100; round++) {
        struct named kernel = load_kernel(round % 2 ? "odd" : "even");

        launch_and_wait(kernel.function, pinned, round % 2 ? 1 : 2);
        CHECK(cuModuleUnload(kernel.module));
    }
}

SCENARIO(hostile_name)
{
    launch_and_wait(load_kernel("a\"b\\c\npool hits: 7\n\x1b[2J\xff \xc3\xa9").function,
                    pinned_buffer(), 2);
}

SCENARIO(many_kernels)
{
    int *pinned = pinned_buffer();
    char name[32];

    for (int n = 0; n < MANY_KERNELS; n++) {
        snprintf(name, sizeof name, "kernel_%d", n);
        launch_and_wait(load_kernel(name).function, pinned, 1);
    }
}

SCENARIO(library_waits)
{
    static int zeros[BLOCK_THREADS];

    CHECK(slip_copy(slip_on(NULL), SLIP_ARRAY(zeros, BLOCK_THREADS),
                    SLIP_ARRAY(kit.scratch, BLOCK_THREADS)));
}

BARE_SCENARIO(questions_only)
{
    gpu_start();
    CHECK(cuMemGetInfo(&(size_t){0}, &(size_t){0}));
}
