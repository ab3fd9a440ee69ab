/* Lines are mostly equal, so only the reference line is tokenized throughout. Another line is
 * tokenized where a byte comparison finds that it differs. */
#include "walker.h"

#include "base/support.h"

#include <stdlib.h>

/* The bytes after a token that can extend it, as ".5" extends "1". */
constexpr size_t TOKEN_LOOKAHEAD = 2;
constexpr size_t MAX_SCAN_LENGTH = 4 * MAX_TOKEN_LENGTH;

void init_walker(struct walker *walker, const struct channel *channel)
{
    *walker =
        (struct walker){.channel = channel,
                        .tokens = allocate_array(channel->output_count, sizeof *walker->tokens),
                        .cursors = allocate_array(channel->output_count, sizeof *walker->cursors)};
}

void free_walker(struct walker *walker)
{
    free(walker->tokens);
    free(walker->cursors);
}

static size_t count_equal_bytes(const char *a, const char *b, size_t limit)
{
    size_t count = 0;

    for (uint64_t word_a, word_b; count + sizeof word_a <= limit; count += sizeof word_a) {
        memcpy(&word_a, a + count, sizeof word_a);
        memcpy(&word_b, b + count, sizeof word_b);
        if (word_a != word_b)
            break;
    }
    while (count < limit && a[count] == b[count])
        count++;
    return count;
}

/* Aligns `position` in the cursor's line with the end of the reference token. */
static void align_cursor(struct walker *walker, struct walker_cursor *cursor, const char *position)
{
    struct span reference = get_reference_line(walker)->text;
    struct span text = walker->row->lines[cursor->output].text;
    struct span a = {walker->token.text.end, reference.end}, b = {position, text.end};
    size_t offset = (size_t)(a.start - reference.start);
    size_t limit = get_length(get_head(a, get_length(get_head(b, MAX_SCAN_LENGTH))));
    size_t count = count_equal_bytes(a.start, b.start, limit);

    record_access(walker->channel->outputs[cursor->output].file, position);
    cursor->shift = position - text.start - (ptrdiff_t)offset;
    cursor->equal_end =
        count == get_length(a) && count == get_length(b) ? SIZE_MAX : offset + count;
}

void start_row(struct walker *walker, const struct row *row)
{
    walker->row = row;
    walker->reference = walker->token_count = walker->cursor_count = 0;
    while (!has_line(walker, walker->reference))
        walker->reference++;
    walker->reference_line = row->lines[walker->reference];
    walker->reference_line.table_row = &walker->table_row;
    walker->table_row.is_split = false;

    const char *start = get_reference_line(walker)->text.start;

    walker->token.text = (struct span){start, start};
    walker->min_equal_end = SIZE_MAX;
    for (size_t i = walker->reference + 1; i < walker->channel->output_count; i++) {
        if (!has_line(walker, i))
            continue;

        struct walker_cursor *cursor = &walker->cursors[walker->cursor_count++];

        cursor->output = i;
        align_cursor(walker, cursor, row->lines[i].text.start);
        if (cursor->equal_end < walker->min_equal_end)
            walker->min_equal_end = cursor->equal_end;
    }
}

/* Returns the token of the cursor's line that corresponds to the reference token, which was read
 * from the offset `start`. */
static struct token advance_cursor(struct walker *walker, struct walker_cursor *cursor,
                                   size_t start)
{
    const struct token *reference = &walker->token;
    const char *origin = get_reference_line(walker)->text.start;
    struct span text = walker->row->lines[cursor->output].text;

    if ((size_t)(reference->text.end - origin) + TOKEN_LOOKAHEAD <= cursor->equal_end) {
        const char *copy = text.start + (reference->text.start - origin + cursor->shift);

        return (struct token){{copy, copy + get_length(reference->text)},
                              copy + (reference->number_end - reference->text.start),
                              reference->kind};
    }

    struct token token = read_token(text.start + ((ptrdiff_t)start + cursor->shift), text.end);

    align_cursor(walker, cursor, token.text.end);
    return token;
}

static void advance_cursors(struct walker *walker, size_t start)
{
    walker->tokens[walker->reference] = walker->token;
    walker->min_equal_end = SIZE_MAX;
    for (size_t i = 0; i < walker->cursor_count; i++) {
        struct walker_cursor *cursor = &walker->cursors[i];
        struct token *token = &walker->tokens[cursor->output];

        *token = advance_cursor(walker, cursor, start);
        walker->is_uniform = walker->is_uniform && are_equal(token->text, walker->token.text);
        if (cursor->equal_end < walker->min_equal_end)
            walker->min_equal_end = cursor->equal_end;
    }
}

bool advance_walker(struct walker *walker)
{
    struct span text = get_reference_line(walker)->text;
    const char *position = walker->token.text.end;

    record_access(walker->channel->outputs[walker->reference].file, position);
    walker->token = read_token(position, text.end);
    walker->token_count++;
    walker->is_uniform = true;
    if ((size_t)(walker->token.text.end - text.start) + TOKEN_LOOKAHEAD > walker->min_equal_end)
        advance_cursors(walker, (size_t)(position - text.start));
    return walker->token.kind != TOKEN_END || !walker->is_uniform;
}

bool has_reference_text(const struct walker *walker, size_t output)
{
    const struct output *outputs = walker->channel->outputs;

    return are_mapped_equal(outputs[walker->reference].file, get_reference_line(walker)->text,
                            outputs[output].file, walker->row->lines[output].text);
}
