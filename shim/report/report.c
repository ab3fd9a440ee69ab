#include "report.h"

#include "base/log.h"
#include "base/tuning.h"
#include "collect.h"
#include "no_cuda.h"
#include "process_info.h"
#include "save.h"
#include "snapshot.h"
#include "stats/recorder.h"
#include "stats/subjects.h"
#include "trace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void save_as(const char *what, const char *pattern, writer *write, struct summary *summary)
{
    char *path = policy_expand_path(pattern);

    if (!path || (!save(path, "we", write, summary) && !is_stderr(path)))
        log_message("cannot write the %s to %s: %s", what, path ? path : pattern, strerror(errno));
    free(path);
}

static void save_both(struct summary *summary)
{
    if (process.settings.report)
        save_as("report", process.settings.report, report_writer(process.settings.report), summary);
    if (process.settings.trace && process.settings.report &&
        strcmp(process.settings.trace, process.settings.report) == 0)
        log_message("cannot write the trace to %s: the report goes there", process.settings.trace);
    else if (process.settings.trace)
        save_as("trace", process.settings.trace, trace_write, summary);
}

static void on_exit_report(void)
{
    if (!is_recording)
        return;

    int saved_errno = errno;
    bool was_inside = this_thread.is_inside;
    struct summary summary = {0};

    this_thread.is_inside = true;

    /* Another thread may hold the recorder's lock for good, as may this one in a signal handler. */
    recorder_close(was_inside ? 0 : get_time() + REPORT_LOCK_TIMEOUT);

    snapshot_remove();
    if (subjects.next)
        subjects_find_demangler(true);

    struct counters counters = collect_counters();

    process_describe(&summary);
    collect_activity(&summary, &counters);
    if (has_used_gpu(&summary, &counters))
        save_both(&summary);
    else if (process.settings.report)
        no_cuda_write_report(process.settings.report, &summary);
    summary_free(&summary);
    this_thread.is_inside = was_inside;
    errno = saved_errno;
}

void report_schedule(void)
{
    process_get_start_time();
    no_cuda_prepare_report();
    is_recording =
        (process.settings.report || process.settings.trace) && atexit(on_exit_report) == 0;
}
