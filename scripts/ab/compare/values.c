#include "values.h"

#include "clocks.h"

#include <math.h>

/* A timing with more digits would not have come out equal in every plain run. */
constexpr size_t MAX_COARSE_DIGITS = 3;

/* Atomic adds leave a result steady to five digits or more, while its last digits vary. With
 * Slipstream, such a result may deviate by NOISE_FACTOR times its spread. */
constexpr double MAX_RELATIVE_NOISE = 1e-5;
constexpr double NOISE_FACTOR = 1000;

/* The quantities of the plain runs. */
struct range {
    double low, high;
    const struct token *low_token, *high_token;
    bool is_noise, is_within_tolerance;
};

static void report_change(struct judge *judge, enum finding_kind kind, size_t output)
{
    const struct walker *walker = &judge->walker;
    const struct line *line = &walker->row->lines[output];
    struct span plain = walker->token.text, shim = walker->tokens[output].text;
    struct findings *findings = &judge->assessment.findings;

    judge->channel->outputs[output].differs |= kind == FINDING_DIFFERENCE;
    if (count_finding(findings, kind, line->number))
        describe_finding(findings, kind, line->number,
                         (struct quotation){get_reference_line(walker), plain.start},
                         (struct quotation){line, shim.start}, "%s became %s",
                         make_excerpt(plain, nullptr).text, make_excerpt(shim, nullptr).text);
}

static bool tolerate_token(struct judge *judge, const struct token *plain, size_t output)
{
    return tolerate_change(&judge->assessment.largest_change, judge->channel->journal->tolerance,
                           plain, &judge->walker.tokens[output],
                           judge->walker.row->lines[output].number);
}

static bool is_coarse_timing(const struct judge *judge)
{
    const struct token *token = &judge->walker.token;

    return !judge->channel->journal->is_strict && token->kind == TOKEN_QUANTITY &&
           count_significant_digits(token) <= MAX_COARSE_DIGITS &&
           is_labelled_timing(get_reference_line(&judge->walker), token);
}

/* Lines whose number varies are judged twice, and count once. */
static void add_evidence(struct judge *judge)
{
    const struct walker *walker = &judge->walker;

    if (walker->row->alignment == ALIGN_EXACT || walker->row->alignment == ALIGN_FROM_LAST)
        add_steady_token(&judge->assessment.evidence, get_reference_line(walker), &walker->token);
}

void judge_steady_value(struct judge *judge)
{
    const struct walker *walker = &judge->walker;

    add_evidence(judge);
    if (walker->is_uniform)
        return;

    bool is_timing = is_coarse_timing(judge);

    for (size_t i = judge->channel->plain_count; i < judge->channel->output_count; i++) {
        const struct token *token = &walker->tokens[i];

        if (has_line(walker, i) && !are_equal(token->text, walker->token.text) &&
            !tolerate_token(judge, &walker->token, i))
            report_change(
                judge,
                is_timing && token->kind == TOKEN_QUANTITY ? FINDING_GUESS : FINDING_DIFFERENCE, i);
    }
}

static bool have_plain_kind(const struct walker *walker, enum token_kind kind)
{
    for (size_t i = walker->reference; i < walker->channel->plain_count; i++)
        if (has_line(walker, i) && walker->tokens[i].kind != kind)
            return false;
    return true;
}

/* A number may not become nan, for example. */
static void require_same_kind(struct judge *judge)
{
    const struct walker *walker = &judge->walker;

    for (size_t i = judge->channel->plain_count; i < judge->channel->output_count; i++)
        if (has_line(walker, i) && walker->tokens[i].kind != walker->token.kind)
            report_change(judge, FINDING_DIFFERENCE, i);
}

static bool are_clock_readings(const struct walker *walker)
{
    for (size_t i = walker->reference; i < walker->channel->output_count; i++)
        if (has_line(walker, i) &&
            !is_clock_reading(&walker->tokens[i], walker->channel->outputs[i].run))
            return false;
    return true;
}

/* Stops as soon as the range is too wide to check anything against. */
static struct range measure_range(const struct walker *walker, struct tolerance tolerance)
{
    double first = parse_quantity(&walker->token);
    struct range range = {first, first, &walker->token, &walker->token, true, tolerance.is_given};

    for (size_t i = walker->reference + 1;
         i < walker->channel->plain_count && (range.is_noise || range.is_within_tolerance); i++) {
        if (!has_line(walker, i))
            continue;

        const struct token *token = &walker->tokens[i];
        double value = parse_quantity(token);

        if (value < range.low) {
            range.low = value;
            range.low_token = token;
        } else if (value > range.high) {
            range.high = value;
            range.high_token = token;
        }
        range.is_noise = range.high - range.low < MAX_RELATIVE_NOISE * fabs(range.low);
        range.is_within_tolerance &= is_within_tolerance(tolerance, &walker->token, token);
    }
    range.is_noise &= range.high > range.low;
    return range;
}

static bool is_near_range(struct judge *judge, const struct range *range, size_t output)
{
    double value = parse_quantity(&judge->walker.tokens[output]);

    if (range->is_noise && fabs(value - range->low) <= NOISE_FACTOR * (range->high - range->low))
        return true;
    if (value >= range->low && value <= range->high)
        return true;
    return tolerate_token(judge, value < range->low ? range->low_token : range->high_token, output);
}

/* Returns whether the plain values are close enough together to check the others against. */
static bool judge_against_range(struct judge *judge, enum role role)
{
    const struct walker *walker = &judge->walker;
    struct range range = measure_range(
        walker, role == ROLE_RESULT ? judge->channel->journal->tolerance : (struct tolerance){});

    if (!range.is_noise && !range.is_within_tolerance)
        return false;
    if (role == ROLE_TIMING && is_labelled_timing(get_reference_line(walker), &walker->token))
        return false;
    for (size_t i = judge->channel->plain_count; i < judge->channel->output_count; i++)
        if (has_line(walker, i) && walker->tokens[i].kind == TOKEN_QUANTITY &&
            !is_near_range(judge, &range, i))
            report_change(judge, FINDING_DIFFERENCE, i);
    return true;
}

enum role judge_varying_value(struct judge *judge, bool follows_timing)
{
    const struct walker *walker = &judge->walker;
    const struct line *line = get_reference_line(walker);
    bool are_timestamps = have_plain_kind(walker, TOKEN_TIMESTAMP);
    bool are_quantities = have_plain_kind(walker, TOKEN_QUANTITY);

    if (are_timestamps || are_quantities)
        require_same_kind(judge);
    if (are_timestamps || (are_clock_readings(walker) && !find_result_name(line, &walker->token)))
        return ROLE_TIMING;

    enum role role = classify_varying_value(line, &walker->token, follows_timing);

    if (are_quantities && judge_against_range(judge, role))
        add_evidence(judge);
    else if (role == ROLE_RESULT)
        add_varying_result(&judge->assessment.evidence, walker->row->alignment, line,
                           &walker->token);
    return role;
}
