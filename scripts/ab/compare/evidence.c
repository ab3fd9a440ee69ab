/* A program whose results all vary still prints steady numbers: its settings, step counts and
 * initial state. So a steady number counts as a result only if something says that it is one. */
#include "evidence.h"

#include "text/roles.h"

constexpr size_t MIN_PRECISE_DIGITS = 5;
constexpr size_t PRECISE_NUMBERS_PER_RESULT = 100;

/* An energy that is steady at step 0 and varies later is no evidence. */
constexpr uint32_t NAME_VARIES = UINT32_MAX;

static bool is_passed_check(const struct token *token)
{
    return are_equal(token->text, make_span("PASSED")) || are_equal(token->text, make_span("PASS"));
}

static bool is_precise_number(const struct token *token)
{
    return token->kind == TOKEN_QUANTITY && get_length(token->text) > MIN_PRECISE_DIGITS &&
           contains_byte(token->text, '.') && count_significant_digits(token) >= MIN_PRECISE_DIGITS;
}

void add_steady_token(struct evidence *evidence, const struct line *line, const struct token *token)
{
    evidence->passed_check_count += is_passed_check(token);
    if (token->kind == TOKEN_TIMESTAMP || !may_be_value(token))
        return;

    uint64_t name = find_result_name(line, token);
    uint32_t *count = name ? insert_entry(&evidence->counts_by_name, name) : nullptr;

    if (count)
        *count += *count != NAME_VARIES;
    else
        evidence->precise_number_count += is_precise_number(token);
}

static void set_example(struct evidence *evidence, const struct line *line, const char *focus)
{
    if (!evidence->example_line_number) {
        evidence->example_line_number = line->number;
        evidence->example = make_excerpt(line->text, focus);
    }
}

void add_varying_result(struct evidence *evidence, enum alignment alignment,
                        const struct line *line, const struct token *token)
{
    uint64_t name = find_result_name(line, token);

    evidence->varying_counts[alignment]++;
    if (name)
        *insert_entry(&evidence->counts_by_name, name) = NAME_VARIES;
    set_example(evidence, line, token->text.start);
}

void add_unmatched_lines(struct evidence *evidence, size_t count, const struct line *example)
{
    evidence->unmatched_line_count += count;
    set_example(evidence, example, nullptr);
}

size_t count_varying_results(const struct evidence *evidence)
{
    const size_t *counts = evidence->varying_counts;

    /* Lines whose number varies are compared twice, and either alignment may be the right one. */
    size_t inexact_count = counts[ALIGN_FROM_FIRST] < counts[ALIGN_FROM_LAST]
                               ? counts[ALIGN_FROM_FIRST]
                               : counts[ALIGN_FROM_LAST];

    return counts[ALIGN_EXACT] + inexact_count + counts[ALIGN_PARTIAL] +
           evidence->unmatched_line_count;
}

size_t count_steady_results(const struct evidence *evidence)
{
    const struct hash_table *names = &evidence->counts_by_name;
    size_t count =
        evidence->passed_check_count + evidence->precise_number_count / PRECISE_NUMBERS_PER_RESULT;

    for (size_t i = 0; i < names->capacity; i++)
        count += names->values[i] == NAME_VARIES ? 0 : names->values[i];
    return count;
}

void free_evidence(struct evidence *evidence)
{
    free_table(&evidence->counts_by_name);
}
