/* Reads the lines of an output. */
#ifndef SLIPSTREAM_AB_LINES_H
#define SLIPSTREAM_AB_LINES_H

#include "base/mapping.h"

/* A line that holds only this byte stands for one that --ignore matched. Text has no NUL. */
constexpr char IGNORED_LINE = '\0';

struct line {
    struct span text;
    uint32_t number; /* from 1; 0 if the line is absent */

    /* The nearest earlier line without digits that has a letter or is blank. */
    struct span heading;
    bool follows_heading;

    struct table_row *table_row; /* a cache, which the functions of labels.h and roles.h need */
};

struct line_reader {
    struct mapping *file;
    const char *position;
    bool tracks_headings;
    struct line line; /* the last one read */
    uint32_t heading_number;
};

static inline bool is_ignored_line(struct span text)
{
    return get_length(text) == 1 && *text.start == IGNORED_LINE;
}

struct line_reader start_reading(struct mapping *file, bool tracks_headings);

/* Advances `reader->line` to the next line. Returns false at the end of the file. */
bool read_raw_line(struct line_reader *reader);

/* The same, but skips ignored lines. */
bool read_line(struct line_reader *reader);

/* Replaces the comma of 1,5 by a point, but not those of a list such as 1,5,7. */
void convert_decimal_commas(char *text, size_t length);

#endif
