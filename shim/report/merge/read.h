/* Reading saved reports, in any form that a release has written. */
#ifndef SLIPSTREAM_READ_H
#define SLIPSTREAM_READ_H

#include "report/format/summary.h"

#include <sys/queue.h>

#define MAX_COUNTERS 2000

struct saved {
    struct summary summary;
    const char *path;
    TAILQ_ENTRY(saved) link;
};

TAILQ_HEAD(saved_list, saved);

/* Adds an empty report to the list. Ends the program without memory. */
struct summary *new_report(struct saved_list *list, const char *path);

/* These add the reports that they find, or say why they cannot and return false. */
bool read_file(struct saved_list *list, const char *path);
bool read_json(struct saved_list *list, const char *path, const char *text);
bool read_text(struct saved_list *list, const char *path, char *text);

#endif
