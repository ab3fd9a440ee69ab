#include "merge.h"

#include "report/format/text.h"
#include "report/format/words.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_PROCESSES_SHOWN 32

/* The reports that have counters. */
struct job {
    const struct saved **processes;
    size_t count, timed, without_cuda;
};

static void add_summary(struct summary *total, const struct summary *part)
{
    const struct rows *counters = &part->tables[TABLE_COUNTERS];

    for (size_t i = 0; i < counters->count; i++)
        summary_count(total, counters->at[i].name, counters->at[i].count);
    for (enum table table = TABLE_KEPT_WAITS; table < TABLES; table++)
        for (size_t i = 0; i < part->tables[table].count; i++)
            summary_add(total, table, part->tables[table].at[i]);
    for (enum time_kind kind = 0; kind < TIME_KINDS; kind++)
        add_to(&total->times[kind], part->times[kind]);
    add_to(&total->run_time, part->run_time);
    add_to(&total->estimated_saving, part->estimated_saving);
    add_to(&total->gpu_busy_time, part->gpu_busy_time);
    add_to(&total->gpu_blocked_time, part->gpu_blocked_time);
    total->has_gpu_times &= part->has_gpu_times;
    total->is_dry_run &= part->is_dry_run;
    if (!total->stood_down)
        summary_set(total, &total->stood_down, part->stood_down);
    if (!total->escape)
        summary_set(total, &total->escape, part->escape);
}

static const struct summary *summary_at(const void *slot)
{
    return &(*(const struct saved *const *)slot)->summary;
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_rank(const void *left, const void *right)
{
    return compare(summary_at(left)->rank, summary_at(right)->rank);
}

static int slowest_first(const void *left, const void *right)
{
    int order = compare(summary_at(right)->run_time, summary_at(left)->run_time);

    return order ? order : by_rank(left, right);
}

static void write_who(FILE *out, const struct saved *saved)
{
    const struct summary *summary = &saved->summary;

    if (summary->rank != NO_RANK)
        fprintf(out, "rank %" PRId64, summary->rank);
    else if (summary->process)
        fprintf(out, "process %" PRId64, summary->process);
    else
        fputs("a process", out);
    if (summary->host) {
        fputs(" on ", out);
        put_in_line(out, summary->host);
    }
    fputs(" (", out);
    put_in_line(out, saved->path);
    fputc(')', out);
}

static void write_process(FILE *out, const struct saved *saved)
{
    const struct summary *summary = &saved->summary;
    const int64_t times[] = {summary->run_time, summary_time_in_driver(summary),
                             summary->times[TIME_KEPT_WAITS]};

    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        fprintf(out, "  %12s", summary->run_time ? as_seconds(times[i]).text : "-");
    fprintf(
        out, "  %7s  ",
        as_share(summary_counter(summary, "waits skipped"), summary_counter(summary, "waits seen"))
            .text);
    write_who(out, saved);
    fputs(summary->stood_down ? ", which stood down\n" : "\n", out);
}

static void write_processes(FILE *out, const struct job *job)
{
    fprintf(out, "\nProcesses, slowest first\n  %12s  %12s  %12s  %7s\n", "seconds", "in driver",
            "kept waits", "skipped");
    for (size_t i = 0; i < job->count; i++) {
        if (i < MAX_PROCESSES_SHOWN - 1 || i == job->count - 1)
            write_process(out, job->processes[i]);
        else if (i == MAX_PROCESSES_SHOWN - 1)
            fprintf(out, "  (%zu more)\n", job->count - MAX_PROCESSES_SHOWN);
    }
}

/* Ranks that wait for each other end together, so the one that holds them up may not be last. */
static void write_slowest(FILE *out, const struct job *job)
{
    const struct saved *slowest = job->processes[0], *busiest = slowest;
    int64_t median = job->processes[job->timed / 2]->summary.run_time;

    for (size_t i = 1; i < job->timed; i++)
        if (summary_time_in_driver(&job->processes[i]->summary) >
            summary_time_in_driver(&busiest->summary))
            busiest = job->processes[i];
    fputs("\nThe slowest is ", out);
    write_who(out, slowest);
    fprintf(out, ", at %sx the median run time.\nThe longest in the driver is ",
            as_decimal((double)slowest->summary.run_time / (double)median, 2).text);
    write_who(out, busiest);
    fputs(".\n", out);
}

static bool has_all_ranks(struct saved_list *list, int64_t from, int64_t to)
{
    struct saved *saved;
    int64_t found = 0;

    TAILQ_FOREACH (saved, list, link)
        found += saved->summary.rank >= from && saved->summary.rank <= to;
    return found > to - from;
}

static void write_missing_ranks(FILE *out, const struct job *job, struct saved_list *list)
{
    int64_t last = NO_RANK;

    qsort(job->processes, job->count, sizeof(const struct saved *), by_rank);
    for (size_t i = 0; i < job->count; last = job->processes[i++]->summary.rank) {
        int64_t to = job->processes[i]->summary.rank - 1;

        if (to <= last || has_all_ranks(list, last + 1, to))
            continue;
        if (to == last + 1)
            fprintf(out, "The report from rank %" PRId64 " is missing.\n", to);
        else
            fprintf(out, "Reports from ranks %" PRId64 " to %" PRId64 " are missing.\n", last + 1,
                    to);
    }
}

/* A job lasts as long as its slowest process, before and after. */
static void write_estimate(FILE *out, const struct job *job)
{
    int64_t run_time = 0, remaining = 0;

    for (size_t i = 0; i < job->count; i++) {
        const struct summary *summary = &job->processes[i]->summary;

        if (summary->run_time > run_time)
            run_time = summary->run_time;
        if (summary->run_time - summary->estimated_saving > remaining)
            remaining = summary->run_time - summary->estimated_saving;
    }
    text_write_estimate(out, run_time, remaining);
}

static bool write_job(FILE *out, const struct job *job, struct saved_list *list)
{
    struct summary total = {.has_gpu_times = true, .is_dry_run = true};

    for (size_t i = 0; i < job->count; i++)
        add_summary(&total, &job->processes[i]->summary);
    text_write_verdict(out, &total);
    text_write_counters(out, &total);
    fprintf(out,
            "\n" MERGED_TITLE "%zu reports. Counts and times are totals, and the pool's peak "
            "is the highest.\n",
            job->count + job->without_cuda);
    if (job->without_cuda)
        fprintf(out, "No CUDA call was intercepted in %zu of them.\n", job->without_cuda);
    if (job->timed < job->count)
        fprintf(out, "There are no times in %zu of them, from an earlier release.\n",
                job->count - job->timed);
    write_missing_ranks(out, job, list);
    qsort(job->processes, job->count, sizeof(const struct saved *), slowest_first);
    write_processes(out, job);
    if (job->timed)
        write_slowest(out, job);
    text_write_findings(out, &total);
    if (total.is_dry_run)
        write_estimate(out, job);

    bool is_whole = !total.lacks_memory;

    summary_free(&total);
    return is_whole;
}

bool write_merged(FILE *out, struct saved_list *list)
{
    struct job job = {0};
    struct saved *saved;
    size_t room = 1;

    TAILQ_FOREACH (saved, list, link)
        room++;
    job.processes = calloc(room, sizeof(const struct saved *));
    if (!job.processes)
        return false;
    TAILQ_FOREACH (saved, list, link) {
        if (summary_has_cuda(&saved->summary)) {
            job.processes[job.count++] = saved;
            job.timed += saved->summary.run_time > 0;
        } else {
            job.without_cuda++;
        }
    }

    bool is_whole = !job.count || write_job(out, &job, list);

    if (!job.count)
        fprintf(out, "No CUDA call was intercepted in any of the %zu processes.\n",
                job.without_cuda);
    free(job.processes);
    return is_whole;
}
