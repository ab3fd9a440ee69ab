/* A file may hold several text reports with other lines around them, as a job's stderr does. */
#include "read.h"

#include "complaint.h"
#include "merge.h"
#include "report/format/text.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_COUNTER "waits seen: "

/* The first reports had only counters. They had this one, and lacked the next. */
#define LAST_OLD_COUNTER "copies carried"
#define FIRST_NEW_COUNTER "copies piped"

enum part {
    PART_OUTSIDE,
    PART_COUNTERS,
    PART_NOTES,
    PART_TIMES,
    PART_KEPT_WAITS,
    PART_ACCESSES,
    PART_ADVICE
};

struct reader {
    struct place place;
    char *rest;
    enum part part;
    struct summary *summary;
};

static char *next_line(struct reader *reader)
{
    reader->place.line++;
    return reader->rest ? policy_trim(strsep(&reader->rest, "\n")) : NULL;
}

static bool take(char **at, const char *words)
{
    bool is_there = strncmp(*at, words, strlen(words)) == 0;

    *at += is_there ? strlen(words) : 0;
    return is_there;
}

static bool take_number(char **at, int64_t *number)
{
    if (!strspn(*at, DIGITS))
        return false;
    errno = 0;
    *number = strtoll(*at, at, 10);
    return !errno;
}

static bool take_blanks(char **at)
{
    size_t blanks = strspn(*at, BLANKS);

    *at += blanks;
    return blanks;
}

/* Seconds, and the share of the run that follows them. */
static bool take_cost(char **at, int64_t *time)
{
    int64_t seconds, micros;

    if (!take_number(at, &seconds) || seconds >= INT64_MAX / 1000000000 || !take(at, ".") ||
        strspn(*at, DIGITS) != 6 || !take_number(at, &micros) || !take_blanks(at))
        return false;
    *time = (seconds * 1000000 + micros) * 1000;
    *at += strspn(*at, DIGITS ".");
    return take(at, "%") && take_blanks(at);
}

static bool read_counter(struct summary *summary, char *line)
{
    char *value = strstr(line, ": ");
    int64_t count;

    if (take(&line, TEXT_STOOD_DOWN ": ")) {
        summary_set(summary, &summary->stood_down, line);
        return true;
    }
    if (!value || summary->tables[TABLE_COUNTERS].count == MAX_COUNTERS)
        return false;

    char *end = value + 1;

    if (!take_blanks(&end) || !take_number(&end, &count) || *end)
        return false;
    *value = '\0';
    summary_count(summary, line, count);
    return true;
}

static bool read_process(struct summary *summary, char *line)
{
    if (!take_number(&line, &summary->process) ||
        (take(&line, TEXT_RANK) && !take_number(&line, &summary->rank)))
        return false;
    if (!take(&line, TEXT_HOST))
        return !*line;
    summary_set(summary, &summary->host, line);
    return true;
}

static bool read_time(struct summary *summary, const char *label, int64_t time)
{
    if (strcmp(label, TEXT_RUN_TIME) == 0) {
        summary->run_time = time;
        return true;
    }
    if (strcmp(label, TEXT_GPU_BUSY) == 0) {
        summary->has_gpu_times = true;
        summary->gpu_busy_time = time;
        return true;
    }
    if (strcmp(label, TEXT_GPU_BLOCKED) == 0) {
        summary->gpu_blocked_time = time;
        return true;
    }
    if (strcmp(label, TEXT_SAVING) == 0) {
        summary->is_dry_run = true;
        summary->estimated_saving = time;
        return true;
    }
    for (enum time_kind kind = 0; kind < TIME_KINDS; kind++) {
        if (strcmp(label, time_labels[kind]) == 0) {
            summary->times[kind] = time;
            return true;
        }
    }
    return strcmp(label, TEXT_ALL_WAITS) == 0;
}

static bool read_kept_wait(struct summary *summary, char *line, struct row row)
{
    char *gap = take_number(&line, &row.count) && take_blanks(&line) ? strstr(line, "  ") : NULL;

    if (!gap)
        return false;
    *gap = '\0';
    row.reason = line;
    line = policy_trim(gap + 1);
    if (take(&line, TEXT_ALGORITHM))
        row.algorithm = line;
    else if (strcmp(line, TEXT_NO_KERNEL) != 0)
        row.kernel = line;
    summary_add(summary, TABLE_KEPT_WAITS, row);
    return true;
}

static bool read_row(struct reader *reader, char *line)
{
    struct row row = {0};

    if (!take_cost(&line, &row.time))
        return false;
    if (reader->part == PART_TIMES)
        return read_time(reader->summary, line, row.time);
    if (reader->part == PART_KEPT_WAITS)
        return read_kept_wait(reader->summary, line, row);
    for (int i = 0; i < ROW_TEXTS; i++)
        row.texts[i] = i ? next_line(reader) : line;
    summary_add(reader->summary, reader->part == PART_ADVICE ? TABLE_ADVICE : TABLE_ACCESSES, row);
    return reader->part >= PART_ACCESSES;
}

static bool read_heading(struct reader *reader, const char *line)
{
    static const char *const headings[] = {[PART_OUTSIDE] = TEXT_END,
                                           [PART_TIMES] = TEXT_TIMES,
                                           [PART_KEPT_WAITS] = TEXT_KEPT_WAITS,
                                           [PART_ACCESSES] = TEXT_ACCESSES,
                                           [PART_ADVICE] = TEXT_ADVICE};

    for (enum part part = 0; part <= PART_ADVICE; part++) {
        if (headings[part] && strcmp(line, headings[part]) == 0) {
            reader->part = part;
            return true;
        }
    }
    return false;
}

/* Sentences and column titles are made anew from the figures, so they are passed over. */
static bool read_line(struct reader *reader, char *line)
{
    struct summary *summary = reader->summary;

    if (take(&line, TEXT_PROCESS)) {
        reader->part = PART_NOTES;
        return read_process(summary, line);
    }
    if (reader->part == PART_COUNTERS)
        return read_counter(summary, line);
    if (take(&line, TEXT_COMMAND))
        summary_set(summary, &summary->command, line);
    else if (take(&line, TEXT_ESCAPE))
        summary_set(summary, &summary->escape, strsep(&line, "."));
    else if (!read_heading(reader, line) && strspn(line, DIGITS))
        return read_row(reader, line);
    return true;
}

static bool may_end_here(const struct reader *reader)
{
    if (reader->part != PART_COUNTERS)
        return reader->part == PART_OUTSIDE;
    return summary_find_counter(reader->summary, LAST_OLD_COUNTER) &&
           !summary_find_counter(reader->summary, FIRST_NEW_COUNTER);
}

static bool check_end(const struct reader *reader)
{
    return may_end_here(reader) || policy_complain(reader->place, "the report is cut short");
}

static bool starts_report(char *line)
{
    return take(&line, FIRST_COUNTER) || take(&line, TEXT_NO_CUDA);
}

static bool read_lines(struct reader *reader, struct saved_list *list)
{
    for (char *line; (line = next_line(reader));) {
        struct excerpt excerpt = policy_excerpt(line);

        if (take(&line, MERGED_TITLE))
            return policy_complain(reader->place,
                                   "this report is merged; give its sources instead");
        if (strcmp(line, TEXT_VERDICT) == 0) { /* it is derived from the next report's times */
            if (!check_end(reader))
                return false;
            reader->part = PART_OUTSIDE;
        }
        if (starts_report(line)) {
            if (!check_end(reader))
                return false;
            reader->summary = new_report(list, reader->place.source);
            reader->part = take(&line, TEXT_NO_CUDA) ? PART_NOTES : PART_COUNTERS;
        }
        if (!*line || reader->part == PART_OUTSIDE || read_line(reader, line))
            continue;
        if (!reader->rest)
            return policy_complain(reader->place, "the report is cut short");
        return policy_complain(
            reader->place, "\"%s\" is no line of a report that this release reads", excerpt.text);
    }
    reader->place.line = 0;
    return check_end(reader);
}

bool read_text(struct saved_list *list, const char *path, char *text)
{
    struct reader reader = {{path, 0}, text, PART_OUTSIDE, NULL};
    bool ends_in_digit = strchr(DIGITS, text[strlen(text) - 1]);

    if (!read_lines(&reader, list))
        return false;
    if (!reader.summary)
        return policy_complain(reader.place,
                               "this is not a Slipstream report: it does not start with {, "
                               "and no line starts with \"" FIRST_COUNTER "\"");
    if (reader.part == PART_COUNTERS && ends_in_digit)
        policy_complain(reader.place, "the last line has no end, so its number may be cut short");
    return true;
}
