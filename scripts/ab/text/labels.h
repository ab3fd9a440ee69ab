/* The words that describe a value: its label, its unit and the heading of its column. */
#ifndef SLIPSTREAM_AB_LABELS_H
#define SLIPSTREAM_AB_LABELS_H

#include "lines.h"
#include "tokens.h"

constexpr size_t MAX_LABEL_LENGTH = 200;
constexpr size_t MAX_FIELDS = 256;

struct fields {
    struct span items[MAX_FIELDS];
    size_t count;
};

/* A line and its heading, split into columns. Clear `is_split` when the line changes. */
struct table_row {
    bool is_split, fits_heading;
    struct fields titles, cells;
};

/* Lower-case words with a space on both sides of each, as in " gb / s ". A slash is a word. */
struct phrase {
    char text[2 * MAX_LABEL_LENGTH + 4];
    size_t length;
};

/* A regular expression for phrases. Labels repeat, so it caches its results. */
struct phrase_pattern {
    const char *source;
    struct phrase_cache *cache;
};

/* Uses the first MAX_LABEL_LENGTH bytes of `text`. */
void make_phrase(struct phrase *phrase, struct span text);

bool matches_phrase(struct phrase_pattern *pattern, const struct phrase *phrase);

static inline bool is_empty_phrase(const struct phrase *phrase)
{
    return phrase->length == 1;
}

/* The text between the previous number or separator and `value`. */
struct span find_label(const struct line *line, const char *value);

/* The same, but any digit ends it, as in "(time 0.5) temperature". */
struct span find_short_label(const struct line *line, const char *value);

/* The title above `value`, if `line` has a field for each title of its heading; or else empty. */
void get_column_title(struct phrase *title, const struct line *line, const char *value);

#endif
