#include "no_cuda.h"

#include "base/process.h"

#include "base/environment.h"
#include "base/hazards.h"
#include "base/log.h"
#include "format/words.h"
#include "process_info.h"
#include "save.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static struct {
    pid_t id, parent;
    time_t start_time;
} asked;

void no_cuda_prepare_report(void)
{
    if (asked.id)
        return;
    asked.id = getpid();
    asked.parent = getppid();
    asked.start_time = time(NULL);
}

/* To find a request in the other policy files, every process would have to read them. */
__attribute__((constructor)) static void note_request(void)
{
    if (is_variable_set("SLIPSTREAM_REPORT") || is_variable_set("SLIPSTREAM_POLICY"))
        no_cuda_prepare_report();
}

static bool is_outermost(void)
{
    return asked.id == getpid() && !(asked.parent && process_may_have_preload(asked.parent));
}

static bool is_from_earlier_run(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_mtime < asked.start_time;
}

static void write_notice(FILE *out, struct summary *summary)
{
    fprintf(out, "slipstream: no %s was intercepted in ",
            summary_has_cuda(summary) ? "GPU work" : "CUDA call");
    put_in_line(out, program_invocation_short_name);
    fputs("; programs that it started report for themselves\n", out);
}

static void tell(const char *pattern, struct summary *summary)
{
    char *path = policy_expand_path(pattern);

    if (!path)
        return;
    if (is_stderr(path) || is_from_earlier_run(path))
        save("stderr", "we", write_notice, summary);
    else if (!save(path, "wxe", report_writer(path), summary) && errno != EEXIST)
        log_message("cannot write the report to %s: %s", path, strerror(errno));
    free(path);
}

void no_cuda_write_report(const char *pattern, struct summary *summary)
{
    if (is_outermost())
        tell(pattern, summary);
}

static void tell_if_asked(void)
{
    static const struct policy *own_policy;
    struct summary summary = {0};

    own_policy = policy_load_quietly(program_invocation_short_name);
    if (!own_policy)
        return;

    struct settings own = policy_settings(own_policy);

    if (own.mode == MODE_OFF || !own.report)
        return;
    process_describe(&summary);
    tell(own.report, &summary);
    summary_free(&summary);
}

__attribute__((destructor)) static void report_no_cuda(void)
{
    int saved_errno = errno;

    if (asked.id && process.state == PROCESS_UNATTACHED && !hazard_get_seccomp_reason() &&
        is_outermost())
        tell_if_asked();
    errno = saved_errno;
}
