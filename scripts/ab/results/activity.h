/* What the shim did in one arm, from its reports and its messages on stderr. */
#ifndef SLIPSTREAM_AB_ACTIVITY_H
#define SLIPSTREAM_AB_ACTIVITY_H

#include "journal.h"
#include "report/format/summary.h"

#include <glob.h>

constexpr size_t MAX_MESSAGES = 10;

struct activity {
    glob_t reports;       /* one from each process of one run */
    struct summary total; /* their counters, and why one stood down */

    struct mapping *message_file;
    struct span messages[MAX_MESSAGES]; /* distinct */
    size_t message_count;
};

void load_activity(struct activity *activity, const struct journal *journal, const struct arm *arm);
void free_activity(struct activity *activity);

/* Writes what was skipped, pooled and replayed. `activity` must have counters. */
void write_counts(FILE *out, const struct activity *activity);

#endif
