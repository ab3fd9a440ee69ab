/* Indexes the lines of every output by shape, in temporary files. */
#ifndef SLIPSTREAM_AB_INDEX_H
#define SLIPSTREAM_AB_INDEX_H

#include "channel.h"

/* A value is a number, a timestamp, or a word that some plain run lacks, such as a random name. A
 * shape is the rest of a line, without spacing: "sum 42 in  0.5 ms" has the shape "sum # in #". */
constexpr uint32_t IGNORED_SHAPE = 0;
constexpr uint32_t NO_LINE = UINT32_MAX;

struct line_entry {
    uint32_t offset, shape;
    uint32_t next, heading; /* line indices, or NO_LINE; `next` has the same shape */
};

/* The lines of one shape that remain in one output. */
struct shape_cursor {
    uint32_t line, count;
};

struct output_index {
    struct mapping *text, *entries;
    uint32_t line_count, compared_line_count;
    struct shape_cursor *cursors; /* by shape */
};

struct shape_index {
    const struct channel *channel;
    struct output_index *outputs;
    uint32_t shape_count;
    enum alignment *alignments; /* by shape; never ALIGN_FROM_LAST */
};

/* Returns null, or the limit that the outputs exceed. Either way, call free_index(). */
const char *build_index(struct shape_index *index, const struct channel *channel);
void free_index(struct shape_index *index);

/* Moves every cursor to the first line of its shape. */
void rewind_cursors(struct shape_index *index);

static inline struct line_entry *get_entry(const struct output_index *output, uint32_t line_index)
{
    struct line_entry *entry = (struct line_entry *)output->entries->bytes.start + line_index;

    record_access(output->entries, entry);
    return entry;
}

struct line get_line(const struct output_index *output, uint32_t line_index);

#endif
