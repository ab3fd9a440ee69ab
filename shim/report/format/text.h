/* The text form of a report. Its headings and labels are stored in users' files, and are read
 * back by slipstream-report. */
#ifndef SLIPSTREAM_TEXT_H
#define SLIPSTREAM_TEXT_H

#include "summary.h"

#include <stdio.h>

#define TEXT_VERDICT "Verdict"
#define TEXT_STOOD_DOWN "stood down"
#define TEXT_PROCESS "Process "
#define TEXT_RANK ", rank "
#define TEXT_HOST ", on "
#define TEXT_COMMAND "$ "
#define TEXT_NO_CUDA "No CUDA call was intercepted in this process."
#define TEXT_TIMES "Time"
#define TEXT_RUN_TIME "run time"
#define TEXT_ALL_WAITS "waits"
#define TEXT_GPU_BUSY "GPU busy, at least"
#define TEXT_GPU_BLOCKED "in calls that only waited for the GPU"
#define TEXT_SAVING "estimated saving"
#define TEXT_KEPT_WAITS "Kept waits"
#define TEXT_ALGORITHM "algorithm "
#define TEXT_NO_KERNEL "-"
#define TEXT_ACCESSES "Accesses that kept waits"
#define TEXT_ESCAPE "A pointer to memory that the host can see reached the GPU "
#define TEXT_ADVICE "Settings to try"
#define TEXT_END "End of report."

extern const char *const time_labels[TIME_KINDS];

/* A whole report on one process. */
void text_write(FILE *out, struct summary *summary);

/* Its parts, for a report on several. */
void text_write_verdict(FILE *out, const struct summary *summary);
void text_write_counters(FILE *out, const struct summary *summary);
void text_write_findings(FILE *out, struct summary *summary);
void text_write_estimate(FILE *out, int64_t run_time, int64_t remaining);

#endif
