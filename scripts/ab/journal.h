/* The options, arms and runs of one A/B, as scripts/lib/ab/journal.sh records them. */
#ifndef SLIPSTREAM_AB_JOURNAL_H
#define SLIPSTREAM_AB_JOURNAL_H

#include "base/mapping.h"

/* The values are the exit statuses of ab. */
enum ab_verdict { VERDICT_AGREE, VERDICT_DIFFER, VERDICT_UNKNOWN };

struct string_list {
    const char **items;
    size_t count;
};

struct run {
    const char *name, *arm_id;
    int exit_status;
    int64_t start_us, end_us; /* CLOCK_REALTIME */
    bool is_timed;
    struct string_list outputs; /* the paths of stdout and each output file; "" if not written */
};

struct arm {
    const char *id, *label;
    struct string_list settings, remedy; /* each item is SLIPSTREAM_KEY=VALUE */
    enum ab_verdict verdict;
};

struct tolerance {
    bool is_given;
    double relative, absolute;
};

struct journal {
    const char *directory;
    struct mapping *file; /* holds the strings */

    const char *command, *gpu_name, *figure_source; /* "" if there is none */
    struct string_list argv, output_files;
    int timed_run_count, warmup_count;
    bool is_strict, shows_times, keeps_outputs;
    bool has_decimal_comma, is_utf8; /* of the user's locale */
    struct tolerance tolerance;
    struct pattern *ignore_pattern, *figure_pattern; /* null if not given */

    struct arm *arms; /* the plain arm comes first */
    struct run *runs; /* in the order of execution */
    size_t arm_count, run_count;
};

/* The result lasts until the process ends. */
const struct journal *load_journal(const char *directory);

/* Exits if there is no such arm. */
struct arm *get_arm(const struct journal *journal, const char *id);

/* Maps DIRECTORY/NAME.EXTENSION, which is empty if it is absent. */
struct mapping *map_work_file(const struct journal *journal, const char *name,
                              const char *extension);

/* VERDICT_DIFFER outranks VERDICT_UNKNOWN, which outranks VERDICT_AGREE. */
enum ab_verdict combine_verdicts(enum ab_verdict a, enum ab_verdict b);

static inline bool is_in_arm(const struct run *run, const struct arm *arm)
{
    return strcmp(run->arm_id, arm->id) == 0;
}

#endif
