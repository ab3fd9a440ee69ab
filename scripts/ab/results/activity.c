#include "activity.h"

#include "base/support.h"
#include "report/merge/read.h"

#include <inttypes.h>
#include <stdlib.h>

/* summary_count() keeps the highest pool peak, but export format 1 sums every counter. */
static void add_counters(struct summary *total, const struct summary *report)
{
    const struct rows *counters = &report->tables[TABLE_COUNTERS];

    for (size_t i = 0; i < counters->count; i++) {
        struct row *sum = summary_find_counter(total, counters->at[i].name);

        if (sum)
            add_to(&sum->count, counters->at[i].count);
        else
            summary_count(total, counters->at[i].name, counters->at[i].count);
    }
    if (report->stood_down)
        summary_set(total, &total->stood_down, report->stood_down);
}

/* A truncated report gets a message on stderr, and the counters that it has are used. */
static void add_report(struct summary *total, const char *path)
{
    struct saved_list reports = TAILQ_HEAD_INITIALIZER(reports);

    read_file(&reports, path);
    for (struct saved *report = TAILQ_FIRST(&reports), *next; report; report = next) {
        next = TAILQ_NEXT(report, link);
        add_counters(total, &report->summary);
        summary_free(&report->summary);
        free(report);
    }
}

static void find_reports(glob_t *reports, const struct journal *journal, const struct arm *arm)
{
    struct buffer pattern;
    FILE *out = open_buffer(&pattern);

    for (const char *c = journal->directory; *c; c++)
        fprintf(out, is_one_of(*c, "\\*?[") ? "\\%c" : "%c", *c);
    fprintf(out, "/%s.report.*", arm->id);

    int error = glob(close_buffer(&pattern), GLOB_ERR, nullptr, reports);

    if (error && error != GLOB_NOMATCH)
        exit_with_error("cannot list the reports in %s", journal->directory);
    free(pattern.data);
}

static void add_message(struct activity *activity, struct span message)
{
    for (size_t i = 0; i < activity->message_count; i++)
        if (are_equal(activity->messages[i], message))
            return;
    activity->messages[activity->message_count++] = message;
}

void load_activity(struct activity *activity, const struct journal *journal, const struct arm *arm)
{
    *activity = (struct activity){.message_file = map_work_file(journal, arm->id, "messages")};
    find_reports(&activity->reports, journal, arm);
    for (size_t i = 0; i < activity->reports.gl_pathc; i++)
        add_report(&activity->total, activity->reports.gl_pathv[i]);
    for (struct span text = activity->message_file->bytes;
         get_length(text) && activity->message_count < MAX_MESSAGES;)
        add_message(activity, split_line(&text));
}

void free_activity(struct activity *activity)
{
    globfree(&activity->reports);
    summary_free(&activity->total);
    unmap_file(activity->message_file);
}

void write_counts(FILE *out, const struct activity *activity)
{
    const struct summary *total = &activity->total;
    int64_t waits = summary_counter(total, "waits seen");
    int64_t allocations = summary_counter(total, "pool hits");
    int64_t launches = summary_counter(total, "launches replayed");

    if (summary_find_counter(total, "waits skippable"))
        fprintf(out,
                "This is a dry run (mode = observe), so nothing was sped up. In one run, "
                "Slipstream\nwould have skipped %" PRId64 " of %" PRId64 " wait%s.\n",
                summary_counter(total, "waits skippable"), waits, waits == 1 ? "" : "s");
    else
        fprintf(out,
                "In one run, Slipstream skipped %" PRId64 " of %" PRId64 " wait%s, served %" PRId64
                " allocation%s from its pool\nand replayed %" PRId64 " launch%s.\n",
                summary_counter(total, "waits skipped"), waits, waits == 1 ? "" : "s", allocations,
                allocations == 1 ? "" : "s", launches, launches == 1 ? "" : "es");
    if (total->stood_down)
        fprintf(out, "It stood down, and kept every wait from then on: %s\n", total->stood_down);
}
