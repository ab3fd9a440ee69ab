#include "structure.h"

#include "base/support.h"
#include "text/tokens.h"

#include <stdlib.h>

/* Finds the lines of one output that another output has too few of. */
struct surplus_finder {
    const struct shape_index *index;
    const struct output_index *output, *other;
    uint32_t *counts; /* by shape, of the lines before next_line */
    uint32_t next_line;
    size_t plain_prefix_size, shim_prefix_size; /* the bytes that those outputs start with alike */
};

static bool has_exact_alignment(const struct shape_index *index, uint32_t shape)
{
    return shape != IGNORED_SHAPE && index->alignments[shape] == ALIGN_EXACT;
}

/* Whether all plain runs are identical through this line, and the shimmed run up to it. */
static bool ends_common_prefix(const struct surplus_finder *finder, uint32_t line_index)
{
    struct span text = get_line(finder->output, line_index).text;
    const char *origin = finder->output->text->bytes.start;

    return (size_t)(text.end - origin) < finder->plain_prefix_size &&
           (size_t)(text.start - origin) <= finder->shim_prefix_size;
}

/* However their number varies, lines that every plain run prints may not all disappear, nor stop
 * while the plain runs are still identical. */
static bool is_surplus(struct surplus_finder *finder, uint32_t line_index)
{
    uint32_t shape = get_entry(finder->output, line_index)->shape;
    uint32_t ordinal = ++finder->counts[shape];

    if (shape == IGNORED_SHAPE || ordinal <= finder->other->cursors[shape].count)
        return false;
    if (finder->index->alignments[shape] == ALIGN_FROM_FIRST)
        return ordinal == 1 || ends_common_prefix(finder, line_index);
    return finder->index->alignments[shape] == ALIGN_EXACT;
}

/* Returns a line whose number is 0 if there is no more. */
static struct line find_surplus_line(struct surplus_finder *finder)
{
    while (finder->next_line < finder->output->line_count)
        if (is_surplus(finder, finder->next_line++))
            return get_line(finder->output, finder->next_line - 1);
    return (struct line){};
}

/* Moves each focus to the first pair of tokens that differ, and are not both numeric. */
static void focus_on_change(struct quotation *plain, struct quotation *shim,
                            struct mapping *plain_file, struct mapping *shim_file)
{
    struct token a = {.text.end = plain->line->text.start},
                 b = {.text.end = shim->line->text.start};

    do {
        record_access(plain_file, a.text.end);
        record_access(shim_file, b.text.end);
        a = read_token(a.text.end, plain->line->text.end);
        b = read_token(b.text.end, shim->line->text.end);
    } while (a.kind != TOKEN_END &&
             (are_equal(a.text, b.text) || (is_numeric(&a) && is_numeric(&b))));
    plain->focus = a.text.start;
    shim->focus = b.text.start;
}

static void report_lines(struct judge *judge, size_t output, const struct line *missing,
                         const struct line *extra, const char *description)
{
    struct output *outputs = judge->channel->outputs;
    struct quotation plain = {missing->number ? missing : nullptr, nullptr};
    struct quotation shim = {extra->number ? extra : nullptr, nullptr};

    if (!plain.line)
        description = "printed only with Slipstream";
    else if (!shim.line)
        description = "missing with Slipstream";
    else
        focus_on_change(&plain, &shim, outputs[0].file, outputs[output].file);
    add_difference(&judge->assessment.findings, &outputs[output], plain, shim, description);
}

/* Returns the size of the prefix that the outputs from `first` to `last` share with output 0. */
static size_t measure_common_prefix(const struct channel *channel, size_t first, size_t last)
{
    struct mapping *reference = channel->outputs[0].file;
    struct span prefix = reference->bytes;

    for (size_t i = first; i <= last; i++) {
        struct mapping *file = channel->outputs[i].file;

        prefix = get_head(prefix, count_common_bytes(reference, prefix, file, file->bytes));
    }
    return get_length(prefix);
}

static struct surplus_finder make_finder(const struct shape_index *index, size_t output,
                                         size_t other)
{
    return (struct surplus_finder){.index = index,
                                   .output = &index->outputs[output],
                                   .other = &index->outputs[other],
                                   .counts = allocate_array(index->shape_count, sizeof(uint32_t))};
}

/* Returns whether `output` has the lines that every plain run has, and no others. */
static bool judge_shape_counts(struct judge *judge, const struct shape_index *index, size_t output,
                               size_t plain_prefix_size)
{
    struct surplus_finder missing_lines = make_finder(index, 0, output);
    struct surplus_finder extra_lines = make_finder(index, output, 0);
    bool agrees = true;

    missing_lines.plain_prefix_size = plain_prefix_size;
    missing_lines.shim_prefix_size = measure_common_prefix(judge->channel, output, output);
    while (true) {
        struct line missing = find_surplus_line(&missing_lines);
        struct line extra = find_surplus_line(&extra_lines);

        if (!missing.number && !extra.number)
            break;
        report_lines(judge, output, &missing, &extra, "the text changed");
        agrees = false;
    }
    free(missing_lines.counts);
    free(extra_lines.counts);
    return agrees;
}

static void judge_line_count(struct judge *judge, const struct shape_index *index, size_t output)
{
    uint32_t expected = index->outputs[0].compared_line_count;
    uint32_t actual = index->outputs[output].compared_line_count;
    struct findings *findings = &judge->assessment.findings;

    for (size_t i = 1; i < judge->channel->plain_count; i++)
        if (index->outputs[i].compared_line_count != expected)
            return;
    if (actual == expected)
        return;
    judge->channel->outputs[output].differs = true;
    if (count_finding(findings, FINDING_DIFFERENCE, actual))
        describe_finding(findings, FINDING_DIFFERENCE, actual, (struct quotation){},
                         (struct quotation){}, "the last line, where plain runs have %u", expected);
}

/* Advances `*line_index` past the next line with ALIGN_EXACT, and returns its shape. */
static uint32_t read_exact_shape(const struct shape_index *index, size_t output,
                                 uint32_t *line_index)
{
    while (*line_index < index->outputs[output].line_count) {
        uint32_t shape = get_entry(&index->outputs[output], (*line_index)++)->shape;

        if (has_exact_alignment(index, shape))
            return shape;
    }
    return IGNORED_SHAPE;
}

static void report_moved_line(struct judge *judge, const struct shape_index *index, size_t output,
                              const uint32_t *positions)
{
    struct line plain = get_line(&index->outputs[0], positions[0] - 1);
    struct line shim = get_line(&index->outputs[output], positions[output] - 1);

    report_lines(judge, output, &plain, &shim, "lines changed places");
}

/* The nth line with ALIGN_EXACT must have the shape that it has in every plain run, if there is
 * one. Outputs that already differ are skipped. */
static void judge_order(struct judge *judge, const struct shape_index *index)
{
    const struct channel *channel = judge->channel;
    uint32_t *positions = allocate_array(channel->output_count, sizeof *positions);

    for (uint32_t shape; (shape = read_exact_shape(index, 0, positions)) != IGNORED_SHAPE;) {
        bool is_steady = true;

        for (size_t i = 1; i < channel->plain_count; i++)
            is_steady &= read_exact_shape(index, i, &positions[i]) == shape;
        if (!is_steady)
            note_reordered_lines(judge, positions[0]);
        for (size_t i = channel->plain_count; i < channel->output_count; i++)
            if (!channel->outputs[i].differs &&
                read_exact_shape(index, i, &positions[i]) != shape && is_steady)
                report_moved_line(judge, index, i, positions);
    }
    free(positions);
}

static void describe_varying_counts(struct judge *judge, const struct shape_index *index)
{
    for (uint32_t shape = IGNORED_SHAPE + 1; shape < index->shape_count; shape++) {
        const struct output_index *output = index->outputs;

        if (index->alignments[shape] == ALIGN_EXACT)
            continue;
        while (!output->cursors[shape].count)
            output++;

        struct line line = get_line(output, output->cursors[shape].line);

        record_access(output->text, line.text.start);
        add_set_aside(&judge->assessment.findings, line.number,
                      "the number of lines like: ", line.text);
    }
}

/* Counts the lines of `output` whose shape some plain run lacks. */
static size_t count_unmatched_lines(const struct shape_index *index, size_t output,
                                    struct line *example)
{
    size_t count = 0;

    for (uint32_t shape = IGNORED_SHAPE + 1; shape < index->shape_count; shape++) {
        struct shape_cursor cursor = index->outputs[output].cursors[shape];

        if (index->alignments[shape] != ALIGN_PARTIAL || !cursor.count)
            continue;
        count += cursor.count;
        if (!example->number)
            *example = get_line(&index->outputs[output], cursor.line);
    }
    return count;
}

/* The output with the most is left out: only the first run says that it fills a cache. */
static void add_unmatched_evidence(struct judge *judge, const struct shape_index *index)
{
    size_t largest = 0, second_largest = 0;
    struct line example = {};

    for (size_t i = 0; i < judge->channel->plain_count; i++) {
        size_t count = count_unmatched_lines(index, i, &example);

        if (count > second_largest)
            second_largest = count < largest ? count : largest;
        if (count > largest)
            largest = count;
    }
    if (second_largest)
        add_unmatched_lines(&judge->assessment.evidence, second_largest, &example);
}

void judge_structure(struct judge *judge, const struct shape_index *index)
{
    size_t prefix_size = measure_common_prefix(judge->channel, 1, judge->channel->plain_count - 1);

    describe_varying_counts(judge, index);
    add_unmatched_evidence(judge, index);
    for (size_t i = judge->channel->plain_count; i < judge->channel->output_count; i++)
        if (judge_shape_counts(judge, index, i, prefix_size))
            judge_line_count(judge, index, i);
    judge_order(judge, index);
}
