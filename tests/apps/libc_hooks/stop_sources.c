/* libc calls that only receive input or signals. They keep their results, and do not drain. */
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/witness.h"

#define MISSING "missing/file"
#define FAILS_WITH(error, call) ((call) == -1 && errno == (error))
#define KEEPS_ERRNO(condition) (errno = EDOM, (condition) && errno == EDOM)

/* Pairs a name with an expression that is true if the call had the expected result. */
#define CALLS(X)                                                                                   \
    X(access, FAILS_WITH(ENOENT, access(MISSING, F_OK)))                                           \
    X(stat, KEEPS_ERRNO(stat(".", &(struct stat){}) == 0))                                         \
    X(open, FAILS_WITH(ENOENT, open(MISSING, O_RDONLY | O_CLOEXEC)))                               \
    X(fopen, !fopen(MISSING, "rbe"))                                                               \
    X(read, FAILS_WITH(EBADF, read(-1, &(char){0}, 1)))                                            \
    X(poll, KEEPS_ERRNO(poll(nullptr, 0, 0) == 0))                                                 \
    X(select, KEEPS_ERRNO(select(0, nullptr, nullptr, nullptr, &(struct timeval){}) == 0))         \
    X(sigpending, KEEPS_ERRNO(sigpending(&(sigset_t){}) == 0))                                     \
    X(signal, KEEPS_ERRNO(signal(SIGTERM, count_signal) != SIG_ERR))                               \
    X(private_sem_post, KEEPS_ERRNO(sem_post(&private_semaphore) == 0))                            \
    X(futex, KEEPS_ERRNO(syscall(SYS_futex, &(int){0}, FUTEX_WAKE_PRIVATE, 1) == 0))               \
    X(unknown_system_call, FAILS_WITH(ENOSYS, syscall(-1)))

static volatile sig_atomic_t signal_count;
static sem_t private_semaphore;

static void count_signal(int)
{
    signal_count++;
}

#define DEFINE_ACTION(name, has_expected_result)                                                   \
    static void call_##name(void)                                                                  \
    {                                                                                              \
        EXPECT(has_expected_result);                                                               \
    }
#define EXPECT_NO_DRAIN(name, has_expected_result) expect_no_drain(call_##name);

CALLS(DEFINE_ACTION) /* NOLINT(clang-analyzer-unix.*): these calls return nothing to close */

/* With --expect-early, the kernel must still be unfinished after `action` in some round. */
static void expect_no_drain(void (*action)(void))
{
    EACH_ROUND (value) {
        produce(nullptr, kit.scratch, value);
        CHECK(cuStreamSynchronize(nullptr));
        action();
        note_return();
    }
}

SCENARIO(no_drain)
{
    CHECK(sem_init(&private_semaphore, false, 0));
    CALLS(EXPECT_NO_DRAIN);
}

BARE_SCENARIO(handlers)
{
    struct sigaction previous;
    struct signalfd_siginfo received;
    sigset_t signals;

    errno = EDOM;
    EXPECT(signal(SIGUSR1, count_signal) != SIG_ERR);
    CHECK(sigaction(SIGUSR1, nullptr, &previous));
    EXPECT(previous.sa_handler == count_signal);
    CHECK(sigaction(SIGRTMIN, &previous, nullptr));
    EXPECT_EQUAL(errno, EDOM);
    CHECK(raise(SIGUSR1));
    CHECK(raise(SIGRTMIN));
    EXPECT_EQUAL(signal_count, 2);
    EXPECT(FAILS_WITH(EINVAL, sigaction(SIGKILL, &previous, nullptr)));

    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR2);
    CHECK(sigprocmask(SIG_BLOCK, &signals, nullptr));

    int descriptor = signalfd(-1, &signals, 0);

    EXPECT(descriptor >= 0);
    CHECK(raise(SIGUSR2));
    EXPECT_EQUAL(read(descriptor, &received, sizeof received), sizeof received);
    EXPECT_EQUAL(received.ssi_signo, SIGUSR2);
}
