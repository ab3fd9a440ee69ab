#include "text.h"

#include "filter.h"
#include "matching.h"

/* Matches by position if `index` is null. Returns false if that does not fit the outputs. */
static bool run_passes(struct judge *judge, struct shape_index *index)
{
    do {
        reset_assessment(judge);
        if (index)
            judge_by_shape(judge, index);
        else if (!judge_by_position(judge) || has_shuffled_words(&judge->shuffle))
            return false;
    } while (advance_shuffle_phase(&judge->shuffle));
    return true;
}

/* Returns null, or the limit that the outputs exceed. */
static const char *judge_outputs(struct judge *judge)
{
    struct shape_index index;

    if (run_passes(judge, nullptr))
        return nullptr;
    free_shuffle(&judge->shuffle);
    init_shuffle(&judge->shuffle, judge->channel);

    const char *limit = build_index(&index, judge->channel);

    if (!limit)
        run_passes(judge, &index);
    free_index(&index);
    return limit;
}

static bool lacks_final_newline(const struct output *output)
{
    struct span bytes = output->file->bytes;

    return get_length(bytes) && bytes.end[-1] != '\n';
}

/* Returns a description of the first difference, or null. */
static const char *judge_final_newlines(struct channel *channel)
{
    bool expected = lacks_final_newline(&channel->outputs[0]);
    const char *description = nullptr;

    for (size_t i = 1; i < channel->output_count; i++) {
        if (lacks_final_newline(&channel->outputs[i]) == expected)
            continue;
        if (i < channel->plain_count)
            break;
        channel->outputs[i].differs = true;
        description = expected ? "No newline at the end without Slipstream only."
                               : "No newline at the end with Slipstream only.";
    }
    return description;
}

static void print_exclusions(const struct assessment *assessment, struct filter_result filtered)
{
    const struct largest_change *change = &assessment->largest_change;

    if (filtered.has_ignored_line)
        puts("Lines that match --ignore were left out.");
    if (filtered.has_figure)
        puts("The number that --figure names was left out.");
    if (change->line_number)
        printf("Changed within the tolerance, and furthest at line %u: %s became %s\n",
               change->line_number, change->plain.text, change->shim.text);
    print_findings(&assessment->findings, FINDING_SET_ASIDE,
                   "Set aside, as already varying between plain runs (* marks a value):");
    print_findings(&assessment->findings, FINDING_GUESS,
                   "Changed only with Slipstream, but labelled as a timing and too coarse to vary "
                   "otherwise\n(--strict counts these as differences):");
}

/* Returns whether there are any. */
static bool print_differences(struct judge *judge)
{
    const struct findings *findings = &judge->assessment.findings;
    bool has_shuffle_mismatch = mark_shuffle_mismatches(&judge->shuffle);
    const char *remark = judge_final_newlines(judge->channel);

    if (!findings->lists[FINDING_DIFFERENCE].count && !remark && !has_shuffle_mismatch)
        return false;
    printf("%s DIFFERS:\n", judge->channel->title);
    print_findings(findings, FINDING_DIFFERENCE, nullptr);
    if (has_shuffle_mismatch && !findings->lists[FINDING_DIFFERENCE].count)
        puts("  Lines whose order varies hold other values with Slipstream.");
    if (remark)
        printf("  %s\n", remark);
    return true;
}

/* Returns whether enough results are steady to say that the outputs agree. */
static bool print_evidence(const struct channel *channel, const struct evidence *evidence)
{
    size_t varying_count = count_varying_results(evidence);
    size_t steady_count = count_steady_results(evidence);
    bool is_sufficient = varying_count <= steady_count || channel->has_steady_files;

    if (!varying_count)
        return true;
    if (!is_sufficient)
        printf("%s CANNOT BE COMPARED: its results vary between plain runs, so ab cannot tell.\n",
               channel->title);
    printf("Not compared: %zu varying value%s other than timings and timestamps, as in\n"
           "  line %u: %s\n",
           varying_count, varying_count == 1 ? "" : "s", evidence->example_line_number,
           evidence->example.text);
    if (!is_sufficient)
        puts("Fix the program's random seed, give a --tolerance that covers the plain runs, or\n"
             "leave out lines that hold no result with --ignore.");
    return is_sufficient;
}

static enum ab_verdict print_verdict(struct judge *judge, struct filter_result filtered)
{
    const struct assessment *assessment = &judge->assessment;

    print_exclusions(assessment, filtered);
    if (print_differences(judge))
        return VERDICT_DIFFER;
    if (!print_evidence(judge->channel, &assessment->evidence))
        return VERDICT_UNKNOWN;
    if (assessment->findings.lists[FINDING_GUESS].count)
        printf("%s agrees only if those are timings: please check them.\n", judge->channel->title);
    else
        printf("The rest of %s agrees.\n", judge->channel->name);
    return VERDICT_AGREE;
}

enum ab_verdict compare_text(struct channel *channel)
{
    struct filter_result filtered = {};
    struct judge judge;
    enum ab_verdict verdict = VERDICT_UNKNOWN;

    for (size_t i = 0; i < channel->output_count; i++)
        filter_output(channel->journal, &channel->outputs[i], &filtered);
    init_judge(&judge, channel);

    const char *limit = judge_outputs(&judge);

    if (limit) {
        reset_assessment(&judge);
        printf(
            "%s CANNOT BE COMPARED: its lines do not match by position, and it exceeds the limit\n"
            "of %s for matching them by form. Leave lines out with --ignore.\n",
            channel->title, limit);
    } else {
        verdict = print_verdict(&judge, filtered);
    }
    free_judge(&judge);
    return verdict;
}
