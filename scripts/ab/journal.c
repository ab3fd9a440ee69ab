/* A journal is a sequence of NUL-terminated KEY=VALUE records. */
#include "journal.h"

#include "base/pattern.h"
#include "base/support.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>

struct record {
    struct span key;
    const char *value;
};

static bool has_key(struct record record, const char *key)
{
    return are_equal(record.key, make_span(key));
}

static int64_t parse_integer(struct record record)
{
    return strtoll(record.value, nullptr, 10);
}

static void append_string(struct string_list *list, const char *string)
{
    *APPEND(list->items, list->count) = string;
}

static bool read_description(struct journal *journal, struct record record)
{
    if (has_key(record, "command"))
        journal->command = record.value;
    else if (has_key(record, "argument"))
        append_string(&journal->argv, record.value);
    else if (has_key(record, "gpu_name"))
        journal->gpu_name = record.value;
    else if (has_key(record, "runs"))
        journal->timed_run_count = (int)parse_integer(record);
    else if (has_key(record, "warmups"))
        journal->warmup_count = (int)parse_integer(record);
    else if (has_key(record, "show_times"))
        journal->shows_times = parse_integer(record);
    else if (has_key(record, "keep_dir"))
        journal->keeps_outputs = *record.value;
    else
        return false;
    return true;
}

static void read_tolerance(struct journal *journal, double *field, struct record record)
{
    *field = strtod(record.value, nullptr);
    journal->tolerance.is_given |= *record.value != '\0';
}

static bool read_comparison_option(struct journal *journal, struct record record)
{
    if (has_key(record, "output_file"))
        append_string(&journal->output_files, record.value);
    else if (has_key(record, "strict"))
        journal->is_strict = parse_integer(record);
    else if (has_key(record, "relative_tolerance"))
        read_tolerance(journal, &journal->tolerance.relative, record);
    else if (has_key(record, "absolute_tolerance"))
        read_tolerance(journal, &journal->tolerance.absolute, record);
    else if (has_key(record, "ignore_pattern"))
        journal->ignore_pattern = *record.value ? compile_pattern(record.value) : nullptr;
    else if (has_key(record, "figure_pattern"))
        journal->figure_source = record.value;
    else
        return false;
    return true;
}

static struct arm *find_arm(const struct journal *journal, const char *id)
{
    for (size_t i = 0; i < journal->arm_count; i++)
        if (strcmp(journal->arms[i].id, id) == 0)
            return &journal->arms[i];
    return nullptr;
}

static struct arm *select_arm(struct journal *journal, const char *id)
{
    struct arm *arm = find_arm(journal, id);

    if (!arm) {
        arm = APPEND(journal->arms, journal->arm_count);
        arm->id = id;
    }
    return arm;
}

static bool read_arm_field(struct arm *arm, struct record record)
{
    if (has_key(record, "label"))
        arm->label = record.value;
    else if (has_key(record, "setting"))
        append_string(&arm->settings, record.value);
    else if (has_key(record, "remedy"))
        append_string(&arm->remedy, record.value);
    else if (has_key(record, "verdict"))
        arm->verdict = (enum ab_verdict)parse_integer(record);
    else
        return false;
    return true;
}

static bool read_run_field(struct run *run, struct record record)
{
    if (has_key(record, "arm_id"))
        run->arm_id = record.value;
    else if (has_key(record, "exit_status"))
        run->exit_status = (int)parse_integer(record);
    else if (has_key(record, "start_us"))
        run->start_us = parse_integer(record);
    else if (has_key(record, "end_us"))
        run->end_us = parse_integer(record);
    else if (has_key(record, "is_timed"))
        run->is_timed = parse_integer(record);
    else if (has_key(record, "output"))
        append_string(&run->outputs, record.value);
    else
        return false;
    return true;
}

/* The fields of an arm or a run follow the record that names it. */
static void read_records(struct journal *journal, struct span text)
{
    struct arm *arm = nullptr;
    struct run *run = nullptr;

    for (const char *start = text.start; start < text.end; start += strlen(start) + 1) {
        const char *separator = strchrnul(start, '=');
        struct record record = {{start, separator}, separator + (*separator != '\0')};

        if (has_key(record, "arm")) {
            arm = select_arm(journal, record.value);
        } else if (has_key(record, "run")) {
            run = APPEND(journal->runs, journal->run_count);
            run->name = record.value;
        } else if (!(run && read_run_field(run, record)) && !(arm && read_arm_field(arm, record)) &&
                   !read_description(journal, record) && !read_comparison_option(journal, record)) {
            exit_with_error("the journal of ab has an unknown record: %s", start);
        }
    }
}

static bool has_locale_item(int category_mask, nl_item item, const char *expected)
{
    locale_t locale = newlocale(category_mask, "", nullptr);

    if (!locale)
        return false;

    bool is_equal = strcmp(nl_langinfo_l(item, locale), expected) == 0;

    freelocale(locale);
    return is_equal;
}

const struct journal *load_journal(const char *directory)
{
    static struct journal journal = {.gpu_name = "", .figure_source = ""};
    char *path = format_string("%s/journal", directory);

    journal.directory = directory;
    journal.file = map_file(path);
    if (!get_length(journal.file->bytes) || journal.file->bytes.end[-1])
        exit_with_error("%s is truncated", path);
    free(path);
    read_records(&journal, journal.file->bytes);
    if (*journal.figure_source)
        journal.figure_pattern = compile_pattern(journal.figure_source);
    journal.has_decimal_comma = has_locale_item(LC_NUMERIC_MASK, RADIXCHAR, ",");
    journal.is_utf8 = has_locale_item(LC_CTYPE_MASK, CODESET, "UTF-8");
    return &journal;
}

struct arm *get_arm(const struct journal *journal, const char *id)
{
    struct arm *arm = find_arm(journal, id);

    if (!arm)
        exit_with_error("the journal of ab has no arm '%s'", id);
    return arm;
}

struct mapping *map_work_file(const struct journal *journal, const char *name,
                              const char *extension)
{
    char *path = format_string("%s/%s.%s", journal->directory, name, extension);
    struct mapping *mapping = map_optional_file(path);

    free(path);
    return mapping;
}

enum ab_verdict combine_verdicts(enum ab_verdict a, enum ab_verdict b)
{
    return a == VERDICT_AGREE || b == VERDICT_DIFFER ? b : a;
}
