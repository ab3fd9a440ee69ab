#include "matching.h"

#include "base/support.h"
#include "structure.h"

#include <stdlib.h>

/* Returns the number of outputs that have another line. */
static size_t read_row(struct line_reader *readers, struct line *lines, size_t output_count)
{
    size_t line_count = 0;

    for (size_t i = 0; i < output_count; i++) {
        line_count += read_line(&readers[i]);
        lines[i] = readers[i].line;
    }
    return line_count;
}

bool judge_by_position(struct judge *judge)
{
    size_t output_count = judge->channel->output_count, line_count;
    struct line_reader *readers = allocate_array(output_count, sizeof *readers);
    struct line *lines = allocate_array(output_count, sizeof *lines);
    struct row row = {lines, 0, ALIGN_EXACT};

    for (size_t i = 0; i < output_count; i++)
        readers[i] = start_reading(judge->channel->outputs[i].file, i == 0);
    do
        line_count = read_row(readers, lines, output_count);
    while (line_count == output_count && judge_row(judge, &row));
    free(readers);
    free(lines);
    return line_count == 0;
}

static void advance_shape_cursor(const struct output_index *output, struct shape_cursor *cursor)
{
    *cursor = (struct shape_cursor){get_entry(output, cursor->line)->next, cursor->count - 1};
}

/* Takes the next line of `shape` from each output that has at least `min_count` left. Returns the
 * number of plain lines. */
static size_t take_row(struct shape_index *index, uint32_t shape, uint32_t min_count,
                       struct line *lines)
{
    size_t plain_line_count = 0;

    for (size_t i = 0; i < index->channel->output_count; i++) {
        struct shape_cursor *cursor = &index->outputs[i].cursors[shape];

        lines[i].number = 0;
        if (cursor->count < min_count)
            continue;
        lines[i] = get_line(&index->outputs[i], cursor->line);
        advance_shape_cursor(&index->outputs[i], cursor);
        plain_line_count += i < index->channel->plain_count;
    }
    return plain_line_count;
}

/* Visits rows in the order of the lines of `output`, which keeps reads mostly sequential. A line
 * that only some plain runs print proves something once two of them agree on it. */
static void judge_from_first(struct judge *judge, struct shape_index *index, size_t output,
                             struct line *lines)
{
    const struct output_index *leader = &index->outputs[output];

    for (uint32_t i = 0; i < leader->line_count; i++) {
        uint32_t shape = get_entry(leader, i)->shape;

        if (shape == IGNORED_SHAPE || leader->cursors[shape].line != i)
            continue;

        size_t plain_line_count = take_row(index, shape, 1, lines);

        if (plain_line_count > 1 || index->channel->plain_count == 1)
            judge_row(judge, &(struct row){lines, shape, index->alignments[shape]});
    }
}

static void skip_to_remaining(struct shape_index *index, uint32_t shape, uint32_t count)
{
    for (size_t i = 0; i < index->channel->output_count; i++)
        while (index->outputs[i].cursors[shape].count > count)
            advance_shape_cursor(&index->outputs[i], &index->outputs[i].cursors[shape]);
}

static void judge_from_last(struct judge *judge, struct shape_index *index, struct line *lines)
{
    const struct output_index *leader = &index->outputs[0];

    for (uint32_t i = 0; i < leader->line_count; i++) {
        uint32_t shape = get_entry(leader, i)->shape, count = leader->cursors[shape].count;

        if (shape == IGNORED_SHAPE || index->alignments[shape] != ALIGN_FROM_FIRST)
            continue;
        skip_to_remaining(index, shape, count);
        if (take_row(index, shape, count, lines) == index->channel->plain_count)
            judge_row(judge, &(struct row){lines, shape, ALIGN_FROM_LAST});
    }
}

void judge_by_shape(struct judge *judge, struct shape_index *index)
{
    struct line *lines = allocate_array(judge->channel->output_count, sizeof *lines);

    rewind_cursors(index);
    judge_structure(judge, index);
    for (size_t i = 0; i < judge->channel->plain_count; i++)
        judge_from_first(judge, index, i, lines);
    rewind_cursors(index);
    judge_from_last(judge, index, lines);
    free(lines);
}
