#include "background.h"

#include "thread.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void *run_thread(void *routine)
{
    this_thread.is_inside = this_thread.is_background = true;
    prctl(PR_SET_NAME, "slipstream");
    ((void (*)(void))routine)();
    return NULL;
}

bool background_start(void (*routine)(void))
{
    sigset_t all, before;
    pthread_t thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    bool started = pthread_create(&thread, NULL, run_thread, (void *)routine) == 0;

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

void futex_wait(atomic_uint *word, unsigned expected, nanos timeout)
{
    struct timespec time = {timeout / MILLIS(1000), timeout % MILLIS(1000)};

    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, timeout ? &time : NULL, NULL, 0);
}

void futex_wake_all(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
