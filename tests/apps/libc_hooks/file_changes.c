/* libc calls that change files, report errors or notify another process. Each must drain. */
#include <err.h>
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <wchar.h>

#include "harness/witness.h"

/* A hook drains whether or not the call succeeds. Calls on this path fail quickly, so the kernel
 * cannot finish by itself meanwhile. */
#define MISSING "missing/file"
#define FAILS_WITH(error, call) (errno = 0, (call) == -1 && errno == (error))
#define IS_MISSING(call) FAILS_WITH(ENOENT, call)

int __open_2(const char *path, int flags);
int __openat64_2(int directory, const char *path, int flags);

/* Each list pairs a name with an expression that is true if the call had the expected result. */
#define OPENS(X)                                                                                   \
    X(open_to_write, IS_MISSING(open(MISSING, O_WRONLY)))                                          \
    X(open_to_create, IS_MISSING(open64(MISSING, O_RDONLY | O_CREAT, 0600)))                       \
    X(open_to_truncate, IS_MISSING(openat(AT_FDCWD, MISSING, O_RDONLY | O_TRUNC)))                 \
    X(open_fortified, IS_MISSING(__open_2(MISSING, O_RDWR)))                                       \
    X(openat_fortified, IS_MISSING(__openat64_2(AT_FDCWD, MISSING, O_RDWR)))                       \
    X(fopen_to_write, !fopen(MISSING, "w"))                                                        \
    X(fopen_to_append, !fopen64(MISSING, "a"))                                                     \
    X(fopen_to_update, !fopen(MISSING, "rb+"))                                                     \
    X(freopen, !freopen(MISSING, "w", fopen("/dev/null", "r")))                                    \
    X(shm_open, shm_open(MISSING, O_RDWR, 0) == -1)

#define CHANGES(X)                                                                                 \
    X(truncate, IS_MISSING(truncate(MISSING, 0)))                                                  \
    X(ftruncate, FAILS_WITH(EBADF, ftruncate(-1, 0)))                                              \
    X(fallocate, FAILS_WITH(EBADF, fallocate(-1, 0, 0, 1)))                                        \
    X(posix_fallocate, posix_fallocate(-1, 0, 1) == EBADF)                                         \
    X(rmdir, IS_MISSING(rmdir(MISSING)))                                                           \
    X(mkstemp, IS_MISSING(mkstemp((char[]){MISSING "XXXXXX"})))                                    \
    X(mkostemp, IS_MISSING(mkostemp((char[]){MISSING "XXXXXX"}, 0)))                               \
    X(mkdtemp, !mkdtemp((char[]){MISSING "XXXXXX"}))                                               \
    X(mkfifo, IS_MISSING(mkfifo(MISSING, 0600)))                                                   \
    X(mknod, IS_MISSING(mknod(MISSING, S_IFREG, 0)))                                               \
    X(chmod, IS_MISSING(chmod(MISSING, 0)))                                                        \
    X(chown, IS_MISSING(chown(MISSING, -1, -1)))                                                   \
    X(utimensat, IS_MISSING(utimensat(AT_FDCWD, MISSING, nullptr, 0)))                             \
    X(setxattr, IS_MISSING(setxattr(MISSING, "user.step", "1", 1, 0)))

#define DIAGNOSTICS(X)                                                                             \
    X(perror, (perror("x"), true))                                                                 \
    X(error, (error(0, 0, "%d %g", 1, 2.0), true))                                                 \
    X(error_at_line, (error_at_line(0, 0, "file", 1, "x"), true))                                  \
    X(warn, (warn("x"), true))                                                                     \
    X(warnx, (warnx("x"), true))                                                                   \
    X(psignal, (psignal(SIGINT, "x"), true))                                                       \
    X(fputws_unlocked, fputws_unlocked(L"x", stdout) >= 0)                                         \
    X(putwchar_unlocked, putwchar_unlocked(L'\n') != WEOF)

#define NOTIFICATIONS(X)                                                                           \
    X(raise, raise(SIGWINCH) == 0)                                                                 \
    X(pthread_kill, pthread_kill(pthread_self(), 0) == 0)                                          \
    X(tgkill, tgkill(getpid(), gettid(), 0) == 0)                                                  \
    X(eventfd_write, FAILS_WITH(EBADF, eventfd_write(-1, 1)))                                      \
    X(sem_post, sem_post(&shared_semaphore) == 0)                                                  \
    X(named_sem_post, sem_post(named_semaphore) == 0)                                              \
    X(msgsnd, msgsnd(-1, &(long){1}, 0, 0) == -1)                                                  \
    X(semop, semop(-1, &(struct sembuf){}, 1) == -1)

#define SYSTEM_CALLS(X)                                                                            \
    X(sys_clock_gettime, syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &(struct timespec){}) == 0)   \
    X(sys_gettimeofday, syscall(SYS_gettimeofday, &(struct timeval){}, nullptr) == 0)              \
    X(sys_write, FAILS_WITH(EBADF, syscall(SYS_write, -1, "x", 1)))                                \
    X(sys_openat, IS_MISSING(syscall(SYS_openat, AT_FDCWD, MISSING, O_WRONLY)))                    \
    X(sys_openat2, syscall(SYS_openat2, AT_FDCWD, MISSING, &(struct open_how){.flags = O_RDWR},    \
                           sizeof(struct open_how)) == -1)                                         \
    X(sys_renameat2, IS_MISSING(syscall(SYS_renameat2, AT_FDCWD, MISSING, AT_FDCWD, MISSING, 0)))

static sem_t shared_semaphore, *named_semaphore;

#define DEFINE_ACTION(name, has_expected_result)                                                   \
    static void call_##name(void)                                                                  \
    {                                                                                              \
        EXPECT(has_expected_result);                                                               \
    }
#define EXPECT_DRAIN(name, has_expected_result) expect_settled_by(#name, call_##name);

/* NOLINTBEGIN(clang-analyzer-unix.*): these calls fail, and return nothing to close. */
OPENS(DEFINE_ACTION)
CHANGES(DEFINE_ACTION)
DIAGNOSTICS(DEFINE_ACTION)
NOTIFICATIONS(DEFINE_ACTION)
SYSTEM_CALLS(DEFINE_ACTION)
/* NOLINTEND(clang-analyzer-unix.*) */

SCENARIO(opens)
{
    OPENS(EXPECT_DRAIN);
}

SCENARIO(changes)
{
    CHANGES(EXPECT_DRAIN);
}

SCENARIO(diagnostics)
{
    DIAGNOSTICS(EXPECT_DRAIN);
}

SCENARIO(notifications)
{
    char name[64];

    snprintf(name, sizeof name, "/slipstream-test-%d", getpid());
    named_semaphore = sem_open(name, O_CREAT | O_EXCL, 0600, 0);
    EXPECT(named_semaphore != SEM_FAILED);
    CHECK(sem_unlink(name));
    CHECK(sem_init(&shared_semaphore, true, 0));
    NOTIFICATIONS(EXPECT_DRAIN);
}

SCENARIO(system_calls)
{
    SYSTEM_CALLS(EXPECT_DRAIN);
}

/* The call is invalid, so that it creates no ring whether or not the kernel permits one. */
SCENARIO(io_uring)
{
    EACH_ROUND (value) {
        produce(nullptr, kit.scratch, value);
        CRITICAL_WAIT(nullptr);
    }
    EXPECT_EQUAL(syscall(SYS_io_uring_setup, 0, nullptr), -1);
    EXPECT(produced());
    expect_real_waits(nullptr);
}
