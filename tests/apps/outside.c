/* Ways of reaching outside the process, each of which must find earlier waits made good. */
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness/witness.h"

static int run_through_pipe(const char *command)
{
    FILE *pipe = popen(command, "r");

    return pipe ? pclose(pipe) : -1;
}

/* Each list pairs a name with an expression that is true if the call worked. */
#define CLOCKS(X)                                                                                  \
    X(clock_gettime, clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0}) == 0)                   \
    X(gettimeofday, gettimeofday(&(struct timeval){0}, NULL) == 0)                                 \
    X(timespec_get, timespec_get(&(struct timespec){0}, TIME_UTC) == TIME_UTC)                     \
    X(time, time(NULL) > 0)                                                                        \
    X(clock, clock() != (clock_t)-1)

#define WRITES(X)                                                                                  \
    X(write, write(file, "x", 1) == 1)                                                             \
    X(writev, writev(file, &(struct iovec){"x", 1}, 1) == 1)                                       \
    X(pwrite, pwrite(file, "x", 1, 0) == 1)                                                        \
    X(dprintf, dprintf(file, "%d", 1) == 1)                                                        \
    X(send, send(sockets[0], "x", 1, 0) == 1 && read(sockets[1], &(char){0}, 1) == 1)

#define STDIO(X)                                                                                   \
    X(printf, printf("%d\n", 1) == 2)                                                              \
    X(fprintf, fprintf(stdout, "%d\n", 1) == 2)                                                    \
    X(vfprintf, print_with_list("%d\n", 1) == 2)                                                   \
    X(puts, puts("x") != EOF)                                                                      \
    X(fputs, fputs("x\n", stdout) != EOF)                                                          \
    X(fwrite, fwrite("x\n", 2, 1, stdout) == 1)                                                    \
    X(fputc, fputc('\n', stdout) != EOF)                                                           \
    X(putc, putc('\n', stdout) != EOF)                                                             \
    X(putchar, putchar('\n') != EOF)

#define PROCESSES(X)                                                                               \
    X(fork, fork_and_check())                                                                      \
    X(posix_spawn, spawn_and_check())                                                              \
    X(system, system("exit 0") == 0)                                                               \
    X(popen, run_through_pipe("exit 0") == 0)

static int file, sockets[2];

static int print_with_list(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(stdout, format, arguments);
    va_end(arguments);
    return length;
}

/* Looks before reaping: a kernel could finish by itself in the time that a child takes. */
static bool produced_before_reaping(pid_t child)
{
    bool in_time = produced();
    int status;
    return waitpid(child, &status, 0) == child && status == 0 && in_time;
}

/* The child inherits the record of a skipped wait, but no driver with which to make it good. */
static bool fork_and_check(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(time(NULL) > 0 && write(STDOUT_FILENO, "child\n", 6) == 6 ? 0 : 1);
    return child > 0 && produced_before_reaping(child);
}

static bool spawn_and_check(void)
{
    pid_t child;
    return posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0 &&
           produced_before_reaping(child);
}

#define DEFINE_ACTION(name, works)                                                                 \
    static void call_##name(void)                                                                  \
    {                                                                                              \
        EXPECT(works);                                                                             \
    }
#define EXPECT_SETTLED(name, works) expect_settled_by(#name, call_##name);

CLOCKS(DEFINE_ACTION)
WRITES(DEFINE_ACTION)
STDIO(DEFINE_ACTION)
PROCESSES(DEFINE_ACTION)

SCENARIO(clocks){CLOCKS(EXPECT_SETTLED)}

SCENARIO(writes)
{
    file = memfd_create("output", MFD_CLOEXEC);
    EXPECT(file >= 0);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
    WRITES(EXPECT_SETTLED)
}

SCENARIO(stdio)
{
    CHECK(setvbuf(stdout, NULL, _IONBF, 0));
    STDIO(EXPECT_SETTLED)
}

SCENARIO(buffered_stdio)
{
    EACH_ROUND (value) {
        printf("held back\n");
        produce(NULL, kit.scratch, value);
        CRITICAL_WAIT(NULL);
        CHECK(fflush(stdout));
        EXPECT(produced());
    }
}

SCENARIO(processes)
{
    PROCESSES(EXPECT_SETTLED)
}

static void produce_and_wait(void *value)
{
    let_threads_go_quiet();
    produce(CU_STREAM_PER_THREAD, kit.scratch, *(int *)value);
    CRITICAL_WAIT(CU_STREAM_PER_THREAD);
}

SCENARIO(thread_end)
{
    EACH_ROUND (value) {
        on_other_thread(produce_and_wait, &value);
        EXPECT(produced());
    }
}

/* Checks before the thread ends, since that settles too. */
static void write_and_check(void *unused)
{
    (void)unused;
    EXPECT_EQUAL(write(STDOUT_FILENO, "x\n", 2), 2);
    EXPECT(produced());
}

SCENARIO(output_from_other_thread)
{
    EACH_ROUND (value) {
        produce_and_wait(&value);
        on_other_thread(write_and_check, NULL);
    }
}

SCENARIO(own_timings)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct timespec end;

        warm_up(NULL);
        long long start_us = unnoticed_time_us();
        launch_fill(NULL, kit.scratch, 0, SLOW_US);
        CRITICAL_WAIT(NULL);
        CHECK(clock_gettime(CLOCK_MONOTONIC, &end));
        EXPECT(microseconds_of(end) - start_us > SLOW_US * 9 / 10);
    }
}

static void keep_errno(void)
{
    errno = EDOM;
    call_clock_gettime();
    EXPECT_EQUAL(errno, EDOM);
}

static void set_errno(void)
{
    EXPECT_EQUAL(write(-1, "x", 1), -1);
    EXPECT_EQUAL(errno, EBADF);
}

SCENARIO(errno_survives)
{
    expect_settled_by("a clock", keep_errno);
    expect_settled_by("a failing write", set_errno);
}
