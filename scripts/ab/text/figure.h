/* Finds the number that --figure names in a program's output. */
#ifndef SLIPSTREAM_AB_FIGURE_H
#define SLIPSTREAM_AB_FIGURE_H

#include "base/span.h"
#include "journal.h"

/* The spans are valid until the finder's next use. */
struct figure_match {
    double value;
    struct span unit;          /* empty if there is none */
    struct span before, after; /* the rest of the line, without color codes */
};

struct figure_finder {
    const struct journal *journal;
    bool follows_match; /* the last line matched, and had no number */
    char *copy;
};

/* Takes each line of one output in turn. The figure is the first number in the match, or else on
 * its line, or else alone on the next line. */
bool find_figure(struct figure_finder *finder, struct span line, struct figure_match *match);

void free_figure_finder(struct figure_finder *finder);

/* Writes the last figure of the output at `path` as three lines: its value, its unit and the text
 * around it. Returns false if there is none. */
bool write_last_figure(FILE *out, const struct journal *journal, const char *path);

#endif
