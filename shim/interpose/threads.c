/* The libc functions that start and join threads, so that application threads are counted. */
#include "loader/program_code.h"

#include "base/hazards.h"
#include "base/process.h"
#include "base/symbols.h"
#include "base/thread.h"
#include "sync/application_threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <threads.h>

#define EXPORTED __attribute__((visibility("default")))

struct start {
    uintptr_t routine;
    void *argument;
};

static struct {
    __typeof__(pthread_create) *pthread_create;
    __typeof__(pthread_join) *pthread_join;
    __typeof__(thrd_create) *thrd_create;
} libc;

static pthread_key_t thread_end;
static bool sees_ends;

/* Not at the thread's start, where a sanitizer is not yet ready for a free. */
static void on_thread_end(void *start)
{
    threads_note_exit();
    free(start);
}

static void set_up(void)
{
    libc.pthread_create = real_dlsym(RTLD_NEXT, "pthread_create");
    libc.pthread_join = real_dlsym(RTLD_NEXT, "pthread_join");
    libc.thrd_create = real_dlsym(RTLD_NEXT, "thrd_create");
    sees_ends = pthread_key_create(&thread_end, on_thread_end) == 0;
    note_thread_creation();
}

static void get_ready(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, set_up);
}

static bool counts(uintptr_t routine)
{
    return process.state != PROCESS_DISABLED && !this_thread.is_inside &&
           !hazard_get_seccomp_reason() &&
           (!can_query_loader() || threads_classify_routine(routine));
}

/* NULL if the thread is to start as it is. One whose end we cannot see counts for good. */
static struct start *announce(uintptr_t routine, void *argument)
{
    int saved_errno = errno;
    struct start *start = NULL;

    get_ready();
    if (counts(routine)) {
        threads_note_creation();
        start = sees_ends ? malloc(sizeof *start) : NULL;
    }
    if (start)
        *start = (struct start){routine, argument};
    errno = saved_errno;
    return start;
}

/* Both interfaces give 0 for success. */
static int conclude(int result, struct start *start)
{
    if (result != 0) {
        threads_cancel_creation();
        free(start);
    }
    return result;
}

static const struct start *arrive(struct start *start)
{
    threads_note_start();
    pthread_setspecific(thread_end, start);
    return start;
}

static void *run_posix(void *data)
{
    const struct start *start = arrive(data);

    return ((void *(*)(void *))start->routine)(start->argument);
}

static int run_c11(void *data)
{
    const struct start *start = arrive(data);

    return ((thrd_start_t)start->routine)(start->argument);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*routine)(void *), void *argument)
{
    struct start *start = announce((uintptr_t)routine, argument);

    if (!start)
        return libc.pthread_create(thread, attributes, routine, argument);
    return conclude(libc.pthread_create(thread, attributes, run_posix, start), start);
}

EXPORTED int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument)
{
    struct start *start = announce((uintptr_t)routine, argument);

    if (!start)
        return libc.thrd_create(thread, routine, argument);
    return conclude(libc.thrd_create(thread, run_c11, start), start);
}

EXPORTED int pthread_join(pthread_t thread, void **value)
{
    get_ready();
    threads_note_join(thread);

    int result = libc.pthread_join(thread, value);

    threads_note_join(0);
    return result;
}
