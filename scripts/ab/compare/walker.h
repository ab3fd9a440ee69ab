/* Reads the lines of a row in lockstep, one token at a time. */
#ifndef SLIPSTREAM_AB_WALKER_H
#define SLIPSTREAM_AB_WALKER_H

#include "channel.h"
#include "text/labels.h"

/* How another line relates to the reference line. */
struct walker_cursor {
    size_t output;
    ptrdiff_t shift;  /* from an offset in the reference line to the same position in this one */
    size_t equal_end; /* the offset in the reference line up to which the two are equal */
};

struct walker {
    const struct channel *channel;
    const struct row *row;
    size_t reference; /* the first output that has a line */
    struct line reference_line;
    struct table_row table_row;

    struct token token; /* of the reference line */
    size_t token_count;
    bool is_uniform;      /* every line has that token */
    struct token *tokens; /* by output, unless is_uniform */

    struct walker_cursor *cursors;
    size_t cursor_count, min_equal_end;
};

void init_walker(struct walker *walker, const struct channel *channel);
void free_walker(struct walker *walker);

/* `row` must have a line. */
void start_row(struct walker *walker, const struct row *row);

/* Reads the next token of each line. Returns false when every line has ended. */
bool advance_walker(struct walker *walker);

static inline const struct line *get_reference_line(const struct walker *walker)
{
    return &walker->reference_line;
}

static inline bool has_line(const struct walker *walker, size_t output)
{
    return walker->row->lines[output].number;
}

/* Whether the line of `output` equals the reference line, byte for byte. */
bool has_reference_text(const struct walker *walker, size_t output);

#endif
