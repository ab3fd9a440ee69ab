#include "shuffle.h"

#include "base/support.h"

#include <stdlib.h>

/* The values of other columns count as results that vary. */
constexpr size_t MAX_TOKEN_INDEX = 1024;
constexpr size_t MAX_COLUMN_SUMS = 1 << 20;

/* With more distinct values, a mismatch is reported without its line. */
constexpr size_t MAX_COUNTED_VALUES = 3'000'000;

constexpr size_t GROUP_TOKEN_INDEX = 0;

void init_shuffle(struct shuffle *shuffle, struct channel *channel)
{
    *shuffle = (struct shuffle){
        .channel = channel,
        .group_hashes = allocate_array(channel->output_count, sizeof *shuffle->group_hashes)};
}

void free_shuffle(struct shuffle *shuffle)
{
    for (size_t i = 0; i < shuffle->column_count; i++)
        free(shuffle->columns[i].sums);
    free(shuffle->columns);
    free(shuffle->group_hashes);
    free_table(&shuffle->column_numbers);
    free_table(&shuffle->value_counts);
}

static uint64_t hash_line_shape(const struct line *line)
{
    struct token token = {.text.end = line->text.start};
    uint64_t hash = 0;

    for (size_t i = 0; i < MAX_TOKEN_INDEX; i++) {
        token = read_token(token.text.end, line->text.end);
        if (token.kind == TOKEN_END)
            break;
        hash = combine_hash(hash, may_be_value(&token) ? 0 : hash_span(token.text));
    }
    return hash;
}

static bool may_add_column(const struct shuffle *shuffle, size_t token_index)
{
    if (token_index == GROUP_TOKEN_INDEX)
        return shuffle->phase == SHUFFLE_SUM_GROUPS;
    return shuffle->phase == SHUFFLE_SUM_VALUES &&
           shuffle->column_count * shuffle->channel->output_count < MAX_COLUMN_SUMS;
}

static struct column *find_column(struct shuffle *shuffle, const struct walker *walker,
                                  size_t token_index)
{
    if (!shuffle->shape)
        shuffle->shape = walker->row->shape;
    if (!shuffle->shape)
        shuffle->shape = hash_line_shape(get_reference_line(walker));

    uint64_t key = combine_hash(combine_hash(0, shuffle->shape), token_index);
    uint32_t *number = find_entry(&shuffle->column_numbers, key);

    if (number)
        return &shuffle->columns[*number];
    if (!may_add_column(shuffle, token_index))
        return nullptr;
    *insert_entry(&shuffle->column_numbers, key) = (uint32_t)shuffle->column_count;

    struct column *column = APPEND(shuffle->columns, shuffle->column_count);

    column->sums = allocate_array(shuffle->channel->output_count, sizeof *column->sums);
    return column;
}

static void count_plain_value(struct shuffle *shuffle, uint64_t hash)
{
    if (shuffle->value_counts.count <= MAX_COUNTED_VALUES)
        ++*insert_entry(&shuffle->value_counts, hash);
}

/* Returns whether no plain run has another value with this hash. */
static bool is_surplus_value(struct shuffle *shuffle, uint64_t hash)
{
    uint32_t *count = find_entry(&shuffle->value_counts, hash);

    if (!count || !*count)
        return shuffle->value_counts.count <= MAX_COUNTED_VALUES;
    --*count;
    return false;
}

/* `token` is the value of the failed output, or null for a group. */
static void locate_mismatch(struct shuffle *shuffle, const struct walker *walker,
                            const struct token *token, struct findings *findings)
{
    size_t output = shuffle->failed_output;
    const struct line *line = &walker->row->lines[output];

    if (shuffle->phase == SHUFFLE_COUNT_VALUES) {
        count_plain_value(shuffle, token ? hash_span(walker->token.text) : *shuffle->group_hashes);
        return;
    }
    if (!line->number ||
        !is_surplus_value(shuffle,
                          token ? hash_span(token->text) : shuffle->group_hashes[output]) ||
        !count_finding(findings, FINDING_DIFFERENCE, line->number))
        return;
    if (token)
        describe_finding(findings, FINDING_DIFFERENCE, line->number, (struct quotation){},
                         (struct quotation){line, token->text.start},
                         "no plain run has %s here this often",
                         make_excerpt(token->text, nullptr).text);
    else
        describe_finding(findings, FINDING_DIFFERENCE, line->number, (struct quotation){},
                         (struct quotation){line, nullptr},
                         "no plain run has these values together");
}

static uint64_t hash_value(const struct walker *walker, size_t output)
{
    return has_line(walker, output) ? hash_span(walker->tokens[output].text) : 0;
}

static void sum_values(struct column *column, const struct walker *walker, bool varies)
{
    column->varies |= varies;
    column->has_words |= !is_numeric(&walker->token);
    for (size_t i = 0; i < walker->channel->output_count; i++)
        column->sums[i] += hash_value(walker, i);
}

static void add_to_group(struct shuffle *shuffle, const struct walker *walker)
{
    shuffle->has_group = true;
    for (size_t i = 0; i < walker->channel->output_count; i++)
        shuffle->group_hashes[i] = combine_hash(shuffle->group_hashes[i],
                                                walker->is_uniform ? hash_span(walker->token.text)
                                                                   : hash_value(walker, i));
}

bool record_column_values(struct shuffle *shuffle, const struct walker *walker, bool varies,
                          struct findings *findings)
{
    if (walker->row->alignment != ALIGN_EXACT || walker->token_count > MAX_TOKEN_INDEX ||
        (walker->is_uniform && shuffle->phase == SHUFFLE_SUM_VALUES))
        return false;

    struct column *column = find_column(shuffle, walker, walker->token_count);

    if (column && shuffle->phase == SHUFFLE_SUM_VALUES)
        sum_values(column, walker, varies);
    if (!column || !column->is_shuffled)
        return false;
    add_to_group(shuffle, walker);
    if (column == shuffle->failed_column && !walker->is_uniform)
        locate_mismatch(shuffle, walker, &walker->tokens[shuffle->failed_output], findings);
    return true;
}

void finish_shuffled_row(struct shuffle *shuffle, const struct walker *walker,
                         struct findings *findings)
{
    size_t output_count = shuffle->channel->output_count;
    struct column *group =
        shuffle->has_group ? find_column(shuffle, walker, GROUP_TOKEN_INDEX) : nullptr;

    if (group && shuffle->phase == SHUFFLE_SUM_GROUPS) {
        group->varies = true;
        for (size_t i = 0; i < output_count; i++)
            group->sums[i] += shuffle->group_hashes[i];
    }
    if (group && group == shuffle->failed_column)
        locate_mismatch(shuffle, walker, nullptr, findings);
    if (shuffle->has_group)
        memset(shuffle->group_hashes, 0, output_count * sizeof *shuffle->group_hashes);
    shuffle->has_group = false;
    shuffle->shape = 0;
}

/* Returns whether there is any. */
static bool find_shuffled_columns(struct shuffle *shuffle)
{
    bool has_any = false;

    for (size_t c = 0; c < shuffle->column_count; c++) {
        struct column *column = &shuffle->columns[c];

        column->is_shuffled = column->varies;
        for (size_t i = 1; i < shuffle->channel->plain_count; i++)
            column->is_shuffled &= column->sums[i] == column->sums[0];
        has_any |= column->is_shuffled;
    }
    return has_any;
}

bool mark_shuffle_mismatches(struct shuffle *shuffle)
{
    struct channel *channel = shuffle->channel;

    for (size_t c = 0; c < shuffle->column_count; c++) {
        const struct column *column = &shuffle->columns[c];

        for (size_t i = channel->plain_count; i < channel->output_count; i++) {
            if (!column->is_shuffled || column->sums[i] == column->sums[0])
                continue;
            channel->outputs[i].differs = true;
            if (!shuffle->failed_column) {
                shuffle->failed_column = column;
                shuffle->failed_output = i;
            }
        }
    }
    return shuffle->failed_column;
}

bool advance_shuffle_phase(struct shuffle *shuffle)
{
    switch (shuffle->phase++) {
    case SHUFFLE_SUM_VALUES:
        return find_shuffled_columns(shuffle);
    case SHUFFLE_SUM_GROUPS:
        find_shuffled_columns(shuffle);
        return mark_shuffle_mismatches(shuffle);
    case SHUFFLE_COUNT_VALUES:
        return true;
    default:
        return false;
    }
}

bool has_shuffled_words(const struct shuffle *shuffle)
{
    for (size_t i = 0; i < shuffle->column_count; i++)
        if (shuffle->columns[i].is_shuffled && shuffle->columns[i].has_words)
            return true;
    return false;
}
