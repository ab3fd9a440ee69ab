/* Waits in a program that has other threads, one of which may have to end the awaited kernel. */
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <threads.h>
#include <unistd.h>

#include "harness/resident.h"

enum { LATE_US = 20000, HANG_S = 15, TEAM = 2, LEISURELY_LAUNCHES = 3000 };

static struct resident resident;
static int release_is_due;

/* The thread's first use of CUDA. */
static void release_late(void)
{
    spin_until(&release_is_due, true);
    usleep(LATE_US);
    CHECK(cuCtxSetCurrent(kit.context));
    resident_release(&resident);
}

/* The kernel ends at once many times, and then not until it is released. */
static void await_release(void)
{
    CHECK(cuCtxSetCurrent(kit.context));
    resident = resident_create(non_blocking_stream());
    for (int i = 0; i < WARM_UP_WAITS; i++) {
        LAUNCH(resident.kernel, resident.stream, &resident.flag, &resident.outcome);
        CHECK(cuStreamSynchronize(resident.stream));
    }
    resident_start(&resident);
    __atomic_store_n(&release_is_due, true, __ATOMIC_RELEASE);
    CHECK(cuStreamSynchronize(resident.stream));
}

static void *call(void *function)
{
    ((void (*)(void))function)();
    return function;
}

static pthread_t start(void (*function)(void))
{
    pthread_t thread;

    CHECK(pthread_create(&thread, NULL, call, (void *)function));
    return thread;
}

static void join(pthread_t thread)
{
    void *returned = NULL;

    CHECK(pthread_join(thread, &returned));
    EXPECT(returned);
}

static void start_and_join(void)
{
    join(start(let_threads_go_quiet));
}

SCENARIO(released_by_new_thread)
{
    pthread_t releaser = start(release_late);

    await_release();
    join(releaser);
    resident_end(&resident);
}

static int release_late_c11(void *unused)
{
    (void)unused;
    release_late();
    return LATE_US;
}

SCENARIO(released_by_c11_thread)
{
    thrd_t releaser;
    int returned = 0;

    CHECK(thrd_create(&releaser, release_late_c11, NULL));
    await_release();
    CHECK(thrd_join(releaser, &returned));
    EXPECT_EQUAL(returned, LATE_US);
    resident_end(&resident);
}

/* The first thread leaves a handle for the second to inherit. */
SCENARIO(released_by_main_thread)
{
    start_and_join();

    pthread_t waiter = start(await_release);

    release_late();
    join(waiter);
    resident_end(&resident);
}

/* The pause lets the main thread reach its join. */
static void await_release_later(void)
{
    let_threads_go_quiet();
    await_release();
}

SCENARIO(released_while_main_joins)
{
    pthread_t releaser = start(release_late);

    join(start(await_release_later));
    join(releaser);
    resident_end(&resident);
}

SCENARIO(released_by_team_member)
{
#pragma omp parallel for num_threads(TEAM)
    for (int member = 0; member < TEAM; member++)
        (member ? release_late : await_release)();
    resident_end(&resident);
}

static void in_child(void (*function)(void))
{
    pid_t child = fork();

    if (child == 0) {
        alarm(HANG_S);
        function();
        _exit(0);
    }
    expect_success_of(child);
}

static void start_cuda_and_release(void)
{
    kit_start();
    scenario_released_by_new_thread();
}

BARE_SCENARIO(released_in_a_child)
{
    start_and_join();
    in_child(start_cuda_and_release);
}

static int loader_is_held, child_has_ended;

static int hold_loader(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)object, (void)size, (void)unused;
    __atomic_store_n(&loader_is_held, true, __ATOMIC_RELEASE);
    spin_until(&child_has_ended, true);
    return 1;
}

static void walk_objects(void)
{
    dl_iterate_phdr(hold_loader, NULL);
}

BARE_SCENARIO(fork_while_loader_is_held)
{
    pthread_t walker = start(walk_objects);

    spin_until(&loader_is_held, true);
    in_child(start_and_join);
    __atomic_store_n(&child_has_ended, true, __ATOMIC_RELEASE);
    join(walker);
}

static void work(void)
{
    CHECK(cuCtxSetCurrent(kit.context));
    warm_up(non_blocking_stream());
}

static void work_late(void)
{
    usleep(LATE_US);
    work();
}

SCENARIO(main_only_joins)
{
    join(start(work_late));
}

static void exit_thread(void)
{
    pthread_exit(&resident);
}

static void sleep_for_good(void)
{
    pause();
}

SCENARIO(threads_are_gone)
{
    pthread_t cancelled = start(sleep_for_good), stillborn;
    pthread_attr_t too_large;

    start_and_join();
    join(start(exit_thread));
    CHECK(pthread_cancel(cancelled));
    join(cancelled);
    CHECK(pthread_attr_init(&too_large));
    CHECK(pthread_attr_setstacksize(&too_large, SIZE_MAX / 4));
    EXPECT(pthread_create(&stillborn, &too_large, call, (void *)exit_thread) != 0);
    work();
}

SCENARIO(leisurely_launches)
{
    CHECK(pthread_detach(start(sleep_for_good)));
    for (int i = 0; i < LEISURELY_LAUNCHES; i++) {
        launch_fill(NULL, kit.scratch, i, 0);
        pause_for(10);
    }
    EXPECT_DEVICE(NULL, kit.scratch, LEISURELY_LAUNCHES - 1);
}

SCENARIO(team_sleeps)
{
    static int members;

#pragma omp parallel num_threads(TEAM)
    __atomic_add_fetch(&members, 1, __ATOMIC_RELEASE);
    spin_until(&members, TEAM);
    work();
}
