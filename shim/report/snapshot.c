#include "snapshot.h"

#include "base/background.h"
#include "base/hazards.h"
#include "base/tuning.h"
#include "collect.h"
#include "process_info.h"
#include "save.h"
#include "stats/recorder.h"
#include "stats/subjects.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    pthread_mutex_t mutex;       /* held while the files change */
    char *path, *temporary_path; /* absolute, since the program may change directory */
    atomic_uint is_stopped;
    bool exists;
} snapshot = {.mutex = PTHREAD_MUTEX_INITIALIZER};

/* A rename would replace a device, a pipe or a link instead of writing to it. */
static bool may_replace(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 ? S_ISREG(status.st_mode) : errno == ENOENT;
}

static void replace_file(struct summary *summary)
{
    pthread_mutex_lock(&snapshot.mutex);
    if (!snapshot.is_stopped && may_replace(snapshot.path)) {
        if (save(snapshot.temporary_path, "wxe", report_writer(process.settings.report), summary) &&
            rename(snapshot.temporary_path, snapshot.path) == 0)
            snapshot.exists = true;
        else
            unlink(snapshot.temporary_path);
    }
    pthread_mutex_unlock(&snapshot.mutex);
}

/* Returns false once the final report has begun. */
static bool write_snapshot(void)
{
    struct summary summary = {};
    struct counters counters = collect_counters();

    process_describe(&summary);
    subjects_find_demangler(false);

    bool is_open = recorder_lock();

    if (is_open) {
        collect_activity(&summary, &counters);
        recorder_unlock();
        summary_count(&summary, "reports cut short", 1);
        if (has_used_gpu(&summary, &counters))
            replace_file(&summary);
    }
    summary_free(&summary);
    return is_open;
}

static nanos get_period(void)
{
    nanos period = (get_time() - process_get_start_time()) / SNAPSHOT_PERIOD_DIVISOR;

    if (period < MIN_SNAPSHOT_PERIOD)
        return MIN_SNAPSHOT_PERIOD;
    return period < MAX_SNAPSHOT_PERIOD ? period : MAX_SNAPSHOT_PERIOD;
}

static void run_snapshot_thread(void)
{
    /* With descriptors of its own, this thread cannot take a number that the program expects. */
    close_range(0, UINT_MAX, CLOSE_RANGE_UNSHARE);
    while (!hazard_get_seccomp_reason() && write_snapshot())
        futex_wait(&snapshot.is_stopped, false, get_period());
}

static bool make_paths(const char *pattern)
{
    char *path = policy_expand_path(pattern);
    char *directory = path && *path != '/' ? getcwd(nullptr, 0) : strdup("");
    bool is_made = path && directory &&
                   asprintf(&snapshot.path, "%s%s%s", directory, *directory ? "/" : "", path) >= 0;

    free(directory);
    free(path);
    if (!is_made)
        return false;

    const char *name = strrchr(snapshot.path, '/') + 1;

    return asprintf(&snapshot.temporary_path, "%.*s.%s.%d", (int)(name - snapshot.path),
                    snapshot.path, name, getpid()) >= 0;
}

void snapshot_start(void)
{
    static bool is_started;
    const char *pattern = process.settings.snapshot;

    if (is_started || !is_recording || !pattern || !process.settings.report)
        return;
    is_started = true;
    if (strcmp(pattern, "report") == 0)
        pattern = process.settings.report;
    if (!is_stderr(pattern) && make_paths(pattern))
        background_start(run_snapshot_thread);
}

/* This thread may have interrupted malloc, for which the snapshot thread would then wait. */
void snapshot_remove(void)
{
    nanos deadline = get_time() + REPORT_LOCK_TIMEOUT;

    snapshot.is_stopped = true;
    if (pthread_mutex_clocklock(
            &snapshot.mutex, CLOCK_MONOTONIC,
            &(struct timespec){deadline / MILLIS(1000), deadline % MILLIS(1000)}) != 0)
        return;
    if (snapshot.exists)
        unlink(snapshot.path);
    pthread_mutex_unlock(&snapshot.mutex);
}
