/* The results, for a person to read. */
#include "results.h"

#include "arm_policy.h"
#include "base/escape.h"
#include "base/support.h"
#include "chart.h"

#include <stdlib.h>

/* Closes `buffer`, and writes its text in printable form. */
static void flush_buffer(FILE *out, const char *margin, struct buffer *buffer)
{
    char *text = close_buffer(buffer);

    write_indented(out, margin, (struct span){text, text + buffer->size});
    free(text);
}

static void write_activity(FILE *out, const struct arm_result *result)
{
    if (summary_has_cuda(&result->activity.total))
        write_counts(out, &result->activity);
    else if (result->policy && policy_settings(result->policy).mode == MODE_OFF)
        fputs("The policy turns Slipstream off (mode = off).\n", out);
    else
        fputs("No CUDA call was intercepted: the program does not use CUDA, or drops LD_PRELOAD.\n"
              "slipstream doctor APP looks for the cause.\n",
              out);
}

static void write_messages(FILE *out, const struct activity *activity)
{
    if (activity->message_count)
        fputs("Slipstream said on stderr:\n", out);
    for (size_t i = 0; i < activity->message_count; i++)
        write_indented(out, "  ", activity->messages[i]);
}

void write_arm_result(FILE *out, const struct results *results, size_t arm_index,
                      const char *margin)
{
    const struct arm_result *result = &results->arms[arm_index];
    struct buffer buffer;
    FILE *text = open_buffer(&buffer);

    write_activity(text, result);
    if (result->policy && (results->measures[MEASURE_TIME].is_requested ||
                           results->measures[MEASURE_FIGURE].is_requested))
        write_costly_settings(text, result->policy);
    write_messages(text, &result->activity);
    if (results->journal->arm_count == 2)
        fputc('\n', text);
    flush_buffer(out, margin, &buffer);
    write_indented(out, margin, result->findings->bytes);
}

static void write_measure(FILE *out, const struct journal *journal, const struct measure *measure)
{
    bool has_values = measure->kind == MEASURE_TIME || measure->line.start;
    struct buffer buffer;
    FILE *text = open_buffer(&buffer);

    write_caption(text, journal, measure);
    fputs(has_values ? ":\n" : ".\n", text);
    if (has_values)
        write_chart(text, journal, measure);
    fputc('\n', text);
    flush_buffer(out, "", &buffer);
}

static void write_arm_title(FILE *out, const struct journal *journal, size_t arm_index)
{
    fputs(arm_index > 1 ? "\nWith " : "With ", out);
    write_escaped(out, make_span(journal->arms[arm_index].label), ESCAPE_PRINTABLE);
    if (journal->keeps_outputs)
        fprintf(out, " (kept as %s)", journal->arms[arm_index].id);
    fputs(":\n", out);
}

void write_text(FILE *out, const struct results *results)
{
    const struct journal *journal = results->journal;
    bool has_several_shim_arms = journal->arm_count > 2;

    for (enum measure_kind kind = 0; kind < MEASURE_KINDS; kind++)
        if (results->measures[kind].is_requested)
            write_measure(out, journal, &results->measures[kind]);
    for (size_t i = 1; i < journal->arm_count; i++) {
        if (has_several_shim_arms)
            write_arm_title(out, journal, i);
        write_arm_result(out, results, i, has_several_shim_arms ? "  " : "");
    }
}
