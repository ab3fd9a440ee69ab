#include "judge.h"

#include "values.h"

/* The start of the reference line, with a star for each value that varies. */
struct masked_line {
    char text[EXCERPT_WIDTH + 1];
    size_t length;
    const char *rest;
};

struct row_state {
    struct masked_line masked;
    bool follows_timing, has_changed_token;
};

static void init_assessment(struct judge *judge)
{
    judge->assessment = (struct assessment){};
    init_findings(&judge->assessment.findings, judge->channel);
    for (size_t i = 0; i < judge->channel->output_count; i++)
        judge->channel->outputs[i].differs = false;
}

static void free_assessment(struct assessment *assessment)
{
    free_findings(&assessment->findings);
    free_evidence(&assessment->evidence);
}

void init_judge(struct judge *judge, struct channel *channel)
{
    judge->channel = channel;
    init_walker(&judge->walker, channel);
    init_shuffle(&judge->shuffle, channel);
    init_assessment(judge);
}

void free_judge(struct judge *judge)
{
    free_walker(&judge->walker);
    free_shuffle(&judge->shuffle);
    free_assessment(&judge->assessment);
}

void reset_assessment(struct judge *judge)
{
    free_assessment(&judge->assessment);
    init_assessment(judge);
}

void note_reordered_lines(struct judge *judge, uint32_t line_number)
{
    if (!judge->assessment.has_reordered_lines)
        add_set_aside(&judge->assessment.findings, line_number, "the order of lines",
                      make_span(""));
    judge->assessment.has_reordered_lines = true;
}

static void append_text(struct masked_line *masked, struct span text)
{
    text = get_head(text, sizeof masked->text - masked->length);
    memcpy(masked->text + masked->length, text.start, get_length(text));
    masked->length += get_length(text);
}

static void mask_token(struct masked_line *masked, const struct token *token)
{
    append_text(masked, (struct span){masked->rest, token->text.start});
    append_text(masked, make_span("*"));
    masked->rest = token->text.end;
}

static void describe_variation(struct judge *judge, struct masked_line *masked)
{
    const struct line *line = get_reference_line(&judge->walker);

    if (!masked->length || judge->walker.row->alignment != ALIGN_EXACT)
        return;
    append_text(masked, (struct span){masked->rest, line->text.end});
    add_set_aside(&judge->assessment.findings, line->number, "",
                  (struct span){masked->text, masked->text + masked->length});
}

/* Other words may be part of a shape, which only the index can tell. */
static bool are_all_values(const struct walker *walker)
{
    for (size_t i = 0; i < walker->channel->output_count; i++)
        if (!may_be_value(&walker->tokens[i]))
            return false;
    return true;
}

static bool varies_between_plain_runs(const struct walker *walker)
{
    for (size_t i = walker->reference + 1; i < walker->channel->plain_count; i++)
        if (has_line(walker, i) && !are_equal(walker->tokens[i].text, walker->token.text))
            return true;
    return false;
}

static void judge_token(struct judge *judge, struct row_state *state)
{
    const struct walker *walker = &judge->walker;
    struct assessment *assessment = &judge->assessment;
    bool varies = !walker->is_uniform && varies_between_plain_runs(walker);
    bool is_shuffled = walker->token.kind != TOKEN_TIMESTAMP &&
                       record_column_values(&judge->shuffle, walker, varies, &assessment->findings);

    state->has_changed_token |= !walker->is_uniform;
    if (!varies) {
        judge_steady_value(judge);
    } else if (is_shuffled) {
        note_reordered_lines(judge, get_reference_line(walker)->number);
        add_steady_token(&assessment->evidence, get_reference_line(walker), &walker->token);
    } else {
        state->follows_timing = judge_varying_value(judge, state->follows_timing) == ROLE_TIMING;
        mask_token(&state->masked, &walker->token);
    }
}

static bool have_equal_tokens(struct span a, struct span b, struct mapping *a_file,
                              struct mapping *b_file)
{
    struct token a_token = {.text.end = a.start}, b_token = {.text.end = b.start};

    do {
        record_access(a_file, a_token.text.end);
        record_access(b_file, b_token.text.end);
        a_token = read_token(a_token.text.end, a.end);
        b_token = read_token(b_token.text.end, b.end);
    } while (a_token.kind != TOKEN_END && are_equal(a_token.text, b_token.text));
    return are_equal(a_token.text, b_token.text);
}

/* Padding may follow the width of a value that changed. */
static void judge_spacing(struct judge *judge, const struct row_state *state)
{
    const struct walker *walker = &judge->walker;
    const struct line *plain = get_reference_line(walker);
    struct output *outputs = judge->channel->outputs;

    if (state->masked.length || walker->row->alignment != ALIGN_EXACT)
        return;
    for (size_t i = 1; i < judge->channel->output_count; i++) {
        const struct line *line = &walker->row->lines[i];

        if (!line->number || has_reference_text(walker, i))
            continue;
        if (i < judge->channel->plain_count)
            return;
        if (!state->has_changed_token ||
            have_equal_tokens(plain->text, line->text, outputs[0].file, outputs[i].file))
            add_difference(&judge->assessment.findings, &outputs[i],
                           (struct quotation){plain, nullptr}, (struct quotation){line, nullptr},
                           "the spacing changed");
    }
}

bool judge_row(struct judge *judge, const struct row *row)
{
    struct walker *walker = &judge->walker;
    struct row_state state = {};

    start_row(walker, row);
    state.masked.rest = get_reference_line(walker)->text.start;
    while (advance_walker(walker)) {
        if (!row->shape && !walker->is_uniform && !are_all_values(walker))
            return false;
        judge_token(judge, &state);
    }
    finish_shuffled_row(&judge->shuffle, walker, &judge->assessment.findings);
    describe_variation(judge, &state.masked);
    judge_spacing(judge, &state);
    return true;
}
