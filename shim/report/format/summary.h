/* What a report says, about one process or several. It knows nothing of CUDA, and its counters
 * and reasons go by name, so that reports from other releases fit in it whole. */
#ifndef SLIPSTREAM_SUMMARY_H
#define SLIPSTREAM_SUMMARY_H

#include "stats/time_kinds.h"

#include <stddef.h>
#include <stdint.h>

#define POOL_PEAK "pool peak bytes"
#define NO_RANK (-1)

enum table { TABLE_COUNTERS, TABLE_KEPT_WAITS, TABLE_ACCESSES, TABLE_ADVICE, TABLES };

enum { ROW_TEXTS = 3 };

/* Times are in nanoseconds. Rows with the same texts are added up. */
struct row {
    union {
        char *texts[ROW_TEXTS]; /* "" where there is none */
        char *name;             /* of a counter */
        struct {
            char *reason, *kernel, *algorithm;
        };
        struct {
            char *setting, *effect, *vouch;
        };
        struct {
            char *accessor, *access, *allocation;
        };
    };
    int64_t count, time;
};

struct rows {
    struct row *at;
    size_t count, room;
};

struct summary {
    char *command, *host; /* NULL if unknown, like the two below */
    char *stood_down, *escape;
    int64_t process, rank;
    int64_t run_time; /* 0 in a report that has only counters */
    int64_t times[TIME_KINDS];
    int64_t gpu_busy_time, gpu_blocked_time;
    bool has_gpu_times; /* reports before 0.6.0 lack them */
    int64_t estimated_saving;
    bool is_dry_run;
    bool lacks_memory; /* so something is missing */
    struct rows tables[TABLES];
};

/* Copies the texts, of which any may be NULL. */
void summary_add(struct summary *summary, enum table table, struct row row);
void summary_set(struct summary *summary, char **field, const char *text);
void summary_free(struct summary *summary);

/* Adds to the counter of this name, which goes last if it is new. */
void summary_count(struct summary *summary, const char *name, int64_t count);
int64_t summary_counter(const struct summary *summary, const char *name);
struct row *summary_find_counter(const struct summary *summary, const char *name);

/* Adds up equal rows, and sorts by time. */
void rows_rank(struct rows *rows);

int64_t summary_time_in_driver(const struct summary *summary);

static inline bool summary_has_cuda(const struct summary *summary)
{
    return summary->tables[TABLE_COUNTERS].count;
}

/* Stops at the largest value, which only a damaged report can reach. */
static inline void add_to(int64_t *total, int64_t more)
{
    if (__builtin_add_overflow(*total, more, total))
        *total = INT64_MAX;
}

#endif
