/* Compares exit statuses. */
#ifndef SLIPSTREAM_AB_STATUSES_H
#define SLIPSTREAM_AB_STATUSES_H

#include "journal.h"

struct run_list {
    const struct run **items;
    size_t count;
};

/* The runs of the arm `name`, or the one run of that name. The caller frees `items`. */
struct run_list select_runs(const struct journal *journal, const char *name);

/* The index of the first run with `exit_status`, or `runs.count`. */
size_t find_exit_status(struct run_list runs, int exit_status);

/* Prints the findings. */
enum ab_verdict compare_statuses(const struct journal *journal, struct run_list plain,
                                 struct run_list shim);

#endif
