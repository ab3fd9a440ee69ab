/* The distinct outputs of one channel, which is stdout or an output file. */
#ifndef SLIPSTREAM_AB_CHANNEL_H
#define SLIPSTREAM_AB_CHANNEL_H

#include "base/mapping.h"
#include "journal.h"
#include "text/lines.h"

struct output {
    const char *path;
    struct mapping *file;
    const struct run *run; /* the first that wrote it */
    bool differs;
};

struct channel {
    const struct journal *journal;
    const char *title, *name; /* "Stdout" and "stdout" */
    struct output *outputs;   /* those of plain runs come first */
    size_t plain_count, output_count;
    bool has_steady_files; /* the channel is stdout, and the output files hold results that agree */
};

/* One line from each output, matched with each other. A line's number is 0 where there is none. */
struct row {
    const struct line *lines;
    uint64_t shape; /* 0 if the lines were matched by position */
    enum alignment {
        ALIGN_EXACT,      /* every plain run has equally many lines of this shape */
        ALIGN_FROM_FIRST, /* every plain run has some, and the nth are matched */
        ALIGN_FROM_LAST,  /* the same, counted back from the last */
        ALIGN_PARTIAL,    /* some plain run has none */
    } alignment;
};

#endif
