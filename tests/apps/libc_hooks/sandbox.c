/* A program whose seccomp filter kills it for system calls that it never makes itself. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/witness.h"

enum { COPY_BYTES = 64 * MIB };

#define LOAD_NUMBER BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))
#define KILL_ON(name)                                                                              \
    BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_##name, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_TRAP)
#define ALLOW_OTHERS BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)
#define PROGRAM(filter) (&(struct sock_fprog){COUNT_OF(filter), filter})

static struct sock_filter no_threads[] = {LOAD_NUMBER, KILL_ON(clone), KILL_ON(clone3),
                                          KILL_ON(mincore), ALLOW_OTHERS};

/* Only the mock driver works under this one. */
static struct sock_filter no_queries[] = {
    LOAD_NUMBER,      KILL_ON(openat), KILL_ON(getcwd),      KILL_ON(readlink),
    KILL_ON(mincore), KILL_ON(getpid), KILL_ON(sched_yield), KILL_ON(sched_getaffinity),
    KILL_ON(prctl),   ALLOW_OTHERS};

static void install_with_prctl(const struct sock_fprog *program)
{
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, program) != 0)
        skip("this kernel has no seccomp filters");
}

static void install_on_all_threads(const struct sock_fprog *program)
{
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, program) != 0)
        skip("this kernel has no seccomp filters");
}

static void copy_large_buffer(void)
{
    char *host = malloc(COPY_BYTES);
    void *device = device_memory(COPY_BYTES);

    EXPECT(host);
    for (int value = 1; value <= 3; value++) {
        memset(host, value, COPY_BYTES);
        CHECK(cuMemcpyHtoD(ADDRESS(device), host, COPY_BYTES));
        memset(host, 0, COPY_BYTES);
        CHECK(cuMemcpyDtoH(host, ADDRESS(device), COPY_BYTES));
        EXPECT_EQUAL(host[COPY_BYTES - 1], value);
    }
    CHECK(cuMemFree(ADDRESS(device)));
    free(host);
}

static void defer_waits(void)
{
    CHECK(cuMemFree(ADDRESS(device_buffer())));
    produce(nullptr, kit.scratch, 1);
    CRITICAL_WAIT(nullptr);
}

static void use_gpu(void)
{
    EXPECT(produced());
    copy_large_buffer();
    expect_real_waits(nullptr);
}

SCENARIO(threads_forbidden)
{
    defer_waits();
    install_with_prctl(PROGRAM(no_threads));
    use_gpu();
}

SCENARIO(threads_forbidden_everywhere)
{
    defer_waits();
    install_on_all_threads(PROGRAM(no_threads));
    use_gpu();
}

SCENARIO(queries_forbidden)
{
    defer_waits();
    install_on_all_threads(PROGRAM(no_queries));
    use_gpu();
}

BARE_SCENARIO(queries_forbidden_before_cuda)
{
    install_on_all_threads(PROGRAM(no_queries));
    kit_start();
    use_gpu();
}

BARE_SCENARIO(filter_before_cuda)
{
    struct sock_filter no_mincore[] = {LOAD_NUMBER, KILL_ON(mincore), ALLOW_OTHERS};

    install_with_prctl(PROGRAM(no_mincore));
    kit_start();
    use_gpu();
}

static void *return_argument(void *argument)
{
    return argument;
}

static void ignore_signal(int)
{
}

BARE_SCENARIO(queries_forbidden_without_cuda)
{
    pthread_t thread;

    install_with_prctl(PROGRAM(no_queries));
    CHECK(pthread_create(&thread, nullptr, return_argument, nullptr));
    CHECK(pthread_join(thread, nullptr));
    EXPECT(signal(SIGTERM, ignore_signal) != SIG_ERR);
}

/* What libseccomp does to find out what the kernel supports. */
SCENARIO(probes)
{
    EXPECT_EQUAL(syscall(SYS_seccomp, SECCOMP_SET_MODE_STRICT, 1, nullptr), -1);
    EXPECT_EQUAL(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, nullptr),
                 -1);
    EXPECT_EQUAL(prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, nullptr), -1);
    warm_up(nullptr);
}
