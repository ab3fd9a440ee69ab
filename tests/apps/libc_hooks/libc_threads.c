/* Threads that start without a call to pthread_create, and may have to end the awaited kernel. */
#include <aio.h>
#include <fcntl.h>
#include <mqueue.h>
#include <netdb.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "harness/resident.h"
#include "harness/witness.h"

enum { RELEASE_DELAY_NS = 50'000'000, STACK_BYTES = 64 << 10 };

/* The ABI of glibc 2.2.5, in which a timer_t is an int. */
int create_old_timer(clockid_t clock, struct sigevent *event, int *timer);
int delete_old_timer(int timer);
__asm__(".symver create_old_timer, timer_create@GLIBC_2.2.5");
__asm__(".symver delete_old_timer, timer_delete@GLIBC_2.2.5");

static struct resident resident;
alignas(16) static char child_stack[STACK_BYTES];

static void release_kernel(union sigval)
{
    CHECK(cuCtxSetCurrent(kit.context));
    resident_release(&resident);
}

SCENARIO(timer_thread_stops_kernel)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = release_kernel};
    timer_t timer;

    resident = resident_create(non_blocking_stream());
    for (int i = 0; i < WARM_UP_WAITS; i++) {
        LAUNCH(resident.kernel, resident.stream, (void *)&resident.flag, (void *)&resident.outcome);
        CHECK(cuStreamSynchronize(resident.stream));
    }
    resident_start(&resident);
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer));
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = RELEASE_DELAY_NS},
                        nullptr));
    CHECK(cuStreamSynchronize(resident.stream));
    resident_end(&resident);
}

static void ignore_notification(union sigval)
{
}

static struct sigevent thread_event = {.sigev_notify = SIGEV_THREAD,
                                       .sigev_notify_function = ignore_notification};

SCENARIO(old_timer)
{
    int timers[2] = {-1, -1};

    CHECK(create_old_timer(CLOCK_MONOTONIC, &thread_event, &timers[0]));
    EXPECT_EQUAL(timers[1], -1);
    expect_real_waits(nullptr);
    CHECK(delete_old_timer(timers[0]));
}

/* The request counts even if it fails, so no message queue is needed. */
SCENARIO(message_queue)
{
    EXPECT_EQUAL(mq_notify(-1, &thread_event), -1);
    expect_real_waits(nullptr);
}

static struct aiocb *create_read_request(void)
{
    static struct aiocb request;
    static char byte;

    request = (struct aiocb){.aio_fildes = open("/dev/zero", O_RDONLY),
                             .aio_lio_opcode = LIO_READ,
                             .aio_buf = &byte,
                             .aio_nbytes = 1,
                             .aio_sigevent = thread_event};
    return &request;
}

SCENARIO(asynchronous_read)
{
    CHECK(aio_read(create_read_request()));
    expect_real_waits(nullptr);
}

SCENARIO(request_list)
{
    CHECK(lio_listio(LIO_NOWAIT, (struct aiocb *[]){nullptr, create_read_request()}, 2, nullptr));
    expect_real_waits(nullptr);
}

/* The list is empty, so nothing is resolved. */
SCENARIO(name_lookup)
{
    CHECK(getaddrinfo_a(GAI_NOWAIT, (struct gaicb *[]){nullptr}, 1, &thread_event));
    expect_real_waits(nullptr);
}

static int exit_child(void *)
{
    return 0;
}

static void run_clone(int flags)
{
    expect_success_of(clone(exit_child, child_stack + STACK_BYTES, flags | SIGCHLD, nullptr));
}

SCENARIO(shared_address_space)
{
    run_clone(CLONE_VM);
    expect_real_waits(nullptr);
}

SCENARIO(no_thread)
{
    timer_t timer;

    CHECK(timer_create(CLOCK_MONOTONIC, nullptr, &timer));
    CHECK(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &timer));
    run_clone(CLONE_VM | CLONE_VFORK);
    warm_up(nullptr);
}
