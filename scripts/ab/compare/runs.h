/* Compares shimmed runs with the plain ones: their exit statuses, stdout and output files. */
#ifndef SLIPSTREAM_AB_RUNS_H
#define SLIPSTREAM_AB_RUNS_H

#include "journal.h"

struct run_comparison {
    enum ab_verdict verdict;
    size_t differing_run_count;
};

/* Compares the runs of the arm `name`, or the one run of that name. Prints the findings. */
struct run_comparison compare_runs(const struct journal *journal, const char *name);

#endif
