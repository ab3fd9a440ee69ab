#include "text.h"

#include "words.h"

#include <inttypes.h>
#include <string.h>

/* Later rows are added up by reason. */
#define MAX_KERNELS_SHOWN 20

#define MAX_ACCESSES_SHOWN 5

const char *const time_labels[TIME_KINDS] = {
    [TIME_KEPT_WAITS] = "kept",
    [TIME_SKIPPED_WAITS] = "skipped or skippable",
    [TIME_EVENT_WAITS] = "events and queries",
    [TIME_COPY_WAITS] = "in blocking copies",
    [TIME_SETTLING] = "at clocks, output and exit",
    [TIME_LAUNCHES] = "launches",
    [TIME_COPIES] = "copies and memsets",
    [TIME_ALLOCATIONS] = "allocations and frees",
    [TIME_STARTUP] = "start-up",
    [TIME_OTHER_CALLS] = "other driver calls",
};

static void put_line(FILE *out, const char *start, const char *text, const char *end)
{
    fputs(start, out);
    put_in_line(out, text);
    fprintf(out, "%s\n", end);
}

void text_write_counters(FILE *out, const struct summary *summary)
{
    const struct rows *counters = &summary->tables[TABLE_COUNTERS];

    for (size_t i = 0; i < counters->count; i++) {
        put_in_line(out, counters->at[i].name);
        fprintf(out, ": %" PRId64 "\n", counters->at[i].count);
    }
    if (summary->stood_down)
        put_line(out, TEXT_STOOD_DOWN ": ", summary->stood_down, "");
}

static void write_process(FILE *out, const struct summary *summary)
{
    fprintf(out, "\n" TEXT_PROCESS "%" PRId64, summary->process);
    if (summary->rank != NO_RANK)
        fprintf(out, TEXT_RANK "%" PRId64, summary->rank);
    put_line(out, summary->host ? TEXT_HOST : "", summary->host ? summary->host : "", "");
    if (summary->command)
        put_line(out, "  " TEXT_COMMAND, summary->command, "");
}

static void write_cost(FILE *out, const struct summary *summary, int64_t time)
{
    fprintf(out, "  %12s %7s  ", as_seconds(time).text, as_share(time, summary->run_time).text);
}

static void write_time(FILE *out, const struct summary *summary, int indent, const char *label,
                       int64_t time)
{
    write_cost(out, summary, time);
    fprintf(out, "%*s%s\n", indent, "", label);
}

static void write_heading(FILE *out, const char *title, const char *columns)
{
    fprintf(out, "\n%s\n  %12s %7s%s\n", title, "seconds", "of run", columns);
}

/* Sums are of the parts as they are shown, so that they add up, also in a report that is read back.
 */
static int64_t round_to_micros(int64_t time)
{
    int64_t rounded = time - time % 1000;

    add_to(&rounded, time % 1000 < 500 ? 0 : 1000);
    return rounded;
}

static int64_t sum_times(const struct summary *summary, enum time_kind end)
{
    int64_t total = 0;

    for (enum time_kind kind = 0; kind < end; kind++)
        add_to(&total, round_to_micros(summary->times[kind]));
    return total;
}

static void write_times(FILE *out, const struct summary *summary)
{
    write_heading(out, TEXT_TIMES, "");
    write_time(out, summary, 0, TEXT_RUN_TIME, summary->run_time);
    write_time(out, summary, 0, TEXT_ALL_WAITS, sum_times(summary, WAIT_TIME_KINDS));
    for (enum time_kind kind = 0; kind < TIME_KINDS; kind++)
        if (!time_kind_is_optional(kind) || summary->times[kind])
            write_time(out, summary, kind < WAIT_TIME_KINDS ? 2 : 0, time_labels[kind],
                       summary->times[kind]);
    if (summary->has_gpu_times) {
        write_time(out, summary, 0, TEXT_GPU_BLOCKED, summary->gpu_blocked_time);
        write_time(out, summary, 0, TEXT_GPU_BUSY, summary->gpu_busy_time);
    }
    if (summary->is_dry_run)
        write_time(out, summary, 0, TEXT_SAVING, summary->estimated_saving);
    if (summary_time_in_driver(summary) > summary->run_time)
        fputs("Threads were in the driver at the same time, so the shares overlap.\n", out);
    if (summary->stood_down)
        fputs("Most calls after standing down were neither counted nor timed.\n", out);
}

static int64_t subtract_to_zero(int64_t a, int64_t b)
{
    return a > b ? a - b : 0;
}

struct share {
    const char *label, *conclusion;
    int64_t time;
};

void text_write_verdict(FILE *out, const struct summary *summary)
{
    if (!summary->has_gpu_times || !summary->run_time || !summary_has_cuda(summary))
        return;

    int64_t in_driver = sum_times(summary, TIME_KINDS);
    int64_t startup = round_to_micros(summary->times[TIME_STARTUP]);
    const struct share shares[] = {
        {TEXT_GPU_BUSY, "The GPU's own work is the largest cost.",
         round_to_micros(summary->gpu_busy_time)},
        {"host outside CUDA", "The host's own work is the largest cost.",
         subtract_to_zero(round_to_micros(summary->run_time), in_driver)},
        {"start-up", "Starting CUDA is the largest cost.", startup},
        {"left to gain, at most", "The overhead of CUDA calls is the largest cost.",
         subtract_to_zero(in_driver - startup, round_to_micros(summary->gpu_blocked_time))}};
    const struct share *largest = shares;

    fprintf(out, TEXT_VERDICT "\n  %12s %7s\n", "seconds", "of run");
    for (const struct share *share = shares; share < shares + sizeof shares / sizeof *shares;
         share++) {
        write_time(out, summary, 0, share->label, share->time);
        if (share->time > largest->time)
            largest = share;
    }
    fprintf(out, "%s\n\n",
            summary->stood_down ? "Calls after standing down count as time outside CUDA."
                                : largest->conclusion);
}

void text_write_estimate(FILE *out, int64_t run_time, int64_t remaining)
{
    if (remaining <= 0) {
        fputs("\nThis was a dry run. Its savings overlap, so they give no estimate.\n", out);
        return;
    }
    fprintf(out, "\nThis was a dry run. The estimated speed-up is %sx, from %s s to %s s.\n",
            as_decimal((double)run_time / (double)remaining, 2).text,
            as_decimal((double)run_time / 1e9, 3).text,
            as_decimal((double)remaining / 1e9, 3).text);
}

static void abridge_kept_waits(struct summary *brief, const struct rows *whole)
{
    struct summary shortened = {0};
    struct rows *rows = &shortened.tables[TABLE_KEPT_WAITS];

    for (size_t i = 0; i < whole->count; i++) {
        struct row row = whole->at[i];
        struct short_name name = shorten(row.kernel);

        row.kernel = name.text;
        summary_add(&shortened, TABLE_KEPT_WAITS, row);
    }
    rows_rank(rows);
    for (size_t i = 0; i < rows->count; i++) {
        struct row row = rows->at[i];

        if (i >= MAX_KERNELS_SHOWN && (*row.kernel || *row.algorithm)) {
            row.kernel = "(others)";
            row.algorithm = NULL;
        }
        summary_add(brief, TABLE_KEPT_WAITS, row);
    }
    rows_rank(&brief->tables[TABLE_KEPT_WAITS]);
    brief->lacks_memory |= shortened.lacks_memory;
    summary_free(&shortened);
}

static int widest_reason(const struct rows *rows)
{
    size_t width = 0;

    for (size_t i = 0; i < rows->count; i++)
        if (strlen(rows->at[i].reason) > width)
            width = strlen(rows->at[i].reason);
    return (int)width;
}

static void write_kept_waits(FILE *out, struct summary *summary)
{
    struct summary brief = {0};
    const struct rows *rows = &brief.tables[TABLE_KEPT_WAITS];
    char columns[128];

    abridge_kept_waits(&brief, &summary->tables[TABLE_KEPT_WAITS]);

    int width = widest_reason(rows);

    snprintf(columns, sizeof columns, "  %9s  %-*s  kernel", "waits", width, "why");
    write_heading(out, TEXT_KEPT_WAITS, columns);
    for (const struct row *row = rows->at; row < rows->at + rows->count; row++) {
        write_cost(out, summary, row->time);
        fprintf(out, "%9" PRId64 "  ", row->count);
        put_in_line(out, row->reason);
        fprintf(out, "%*s  ", width - (int)strlen(row->reason), "");
        if (*row->algorithm)
            put_line(out, TEXT_ALGORITHM, row->algorithm, "");
        else
            put_line(out, "", *row->kernel ? row->kernel : TEXT_NO_KERNEL, "");
    }
    summary->lacks_memory |= brief.lacks_memory;
    summary_free(&brief);
}

/* Gives each of a row's texts a line. */
static void write_tall_row(FILE *out, const struct summary *summary, const struct row *row)
{
    write_cost(out, summary, row->time);
    for (int i = 0; i < ROW_TEXTS; i++) {
        fprintf(out, "%*s", i ? 26 : 0, "");
        put_line(out, "", row->texts[i], "");
    }
}

static void write_accesses(FILE *out, struct summary *summary)
{
    struct rows *rows = &summary->tables[TABLE_ACCESSES];

    rows_rank(rows);
    write_heading(out, TEXT_ACCESSES, "");
    for (size_t i = 0; i < rows->count && i < MAX_ACCESSES_SHOWN; i++) {
        struct row row = rows->at[i];
        struct short_name name = shorten(row.accessor);

        row.accessor = name.text;
        write_tall_row(out, summary, &row);
    }
}

static void write_advice(FILE *out, struct summary *summary)
{
    struct rows *rows = &summary->tables[TABLE_ADVICE];

    rows_rank(rows);
    write_heading(out, TEXT_ADVICE, "");
    for (const struct row *row = rows->at; row < rows->at + rows->count; row++)
        write_tall_row(out, summary, row);
    fputs("\nA setting can remove part of the time beside it. Check it with `slipstream ab`.\n",
          out);
}

void text_write_findings(FILE *out, struct summary *summary)
{
    if (summary->run_time)
        write_times(out, summary);
    if (summary->tables[TABLE_KEPT_WAITS].count)
        write_kept_waits(out, summary);
    if (summary->tables[TABLE_ACCESSES].count)
        write_accesses(out, summary);
    if (summary->escape)
        put_line(out, "\n" TEXT_ESCAPE, summary->escape, ".");
    if (summary->tables[TABLE_ADVICE].count)
        write_advice(out, summary);
}

void text_write(FILE *out, struct summary *summary)
{
    text_write_verdict(out, summary);
    if (summary_has_cuda(summary))
        text_write_counters(out, summary);
    else
        fputs(TEXT_NO_CUDA "\nPrograms that it started report for themselves.\n", out);
    if (!summary->process)
        return;
    write_process(out, summary);
    if (summary_has_cuda(summary))
        text_write_findings(out, summary);
    if (summary->is_dry_run)
        text_write_estimate(out, summary->run_time, summary->run_time - summary->estimated_saving);
    fputs("\n" TEXT_END "\n", out);
}
