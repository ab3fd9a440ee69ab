#include "application_threads.h"

#include "base/process.h"
#include "loader/segments.h"
#include "loader/service_libraries.h"

/* Only if the program is linked to an OpenMP runtime. */
[[gnu::weak]] extern int omp_in_parallel(void);

static struct {
    atomic_uint live_count;
    atomic_bool has_openmp_team;
    _Atomic pthread_t joined_by_main;
} threads = {.live_count = 1};

static thread_local bool is_counted, is_main;

[[gnu::constructor]] static void note_main_thread(void)
{
    is_counted = is_main = true;
}

bool threads_classify_routine(uintptr_t routine)
{
    struct segment code = segment_find(routine);

    if (*code.path && segment_contains(&code, (uintptr_t)omp_in_parallel)) {
        threads.has_openmp_team = true;
        return false;
    }
    /* MPI moves device memory only after calls that mark it as shared. */
    return !is_service_library_address(routine);
}

void threads_note_creation(void)
{
    threads.live_count++;
}

void threads_cancel_creation(void)
{
    threads.live_count--;
}

void threads_note_start(void)
{
    is_counted = true;
}

void threads_note_exit(void)
{
    is_counted = false;
    threads.live_count--;
}

/* Outside a parallel region, the team sleeps until this thread wakes it. */
static bool is_team_running(void)
{
    return threads.has_openmp_team && omp_in_parallel();
}

void threads_note_join(pthread_t thread)
{
    if (is_main && !is_team_running())
        threads.joined_by_main = thread;
}

bool threads_keep_waits(void)
{
    unsigned blocked_count = is_counted + (threads.joined_by_main == pthread_self());

    return process.settings.threads != THREADS_ORDER &&
           (threads.live_count > blocked_count || is_team_running());
}
