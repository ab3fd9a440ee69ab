/* The results as Markdown. Users' text is escaped, or lies in an indented block, which no character
 * can end. */
#include "results.h"

#include "base/escape.h"
#include "base/support.h"
#include "chart.h"
#include "statistics.h"

#include <math.h>
#include <stdlib.h>

/* scripts/lib/ab/save.sh recognizes an export by this line. */
static const char FIRST_LINE[] = "<!-- slipstream ab -->";
static const char CODE_MARGIN[] = "    ";

static void write_escaped_caption(FILE *out, const struct journal *journal,
                                  const struct measure *measure)
{
    struct buffer buffer;

    write_caption(open_buffer(&buffer), journal, measure);

    char *caption = close_buffer(&buffer);

    fputc('\n', out);
    write_escaped(out, (struct span){caption, caption + buffer.size}, ESCAPE_MARKDOWN);
    fputs(".\n", out);
    free(caption);
}

static void write_table_header(FILE *out, const struct measure *measures)
{
    const struct measure *figure = &measures[MEASURE_FIGURE];

    fputs("\n| arm |", out);
    if (measures[MEASURE_TIME].is_requested)
        fputs(" time (s) | range | speed-up | 95% interval |", out);
    if (figure->is_requested)
        fprintf(out, " figure%s%s%s | range | ratio | 95%% interval |", *figure->unit ? " (" : "",
                figure->unit, *figure->unit ? ")" : "");
    fputs(" results |\n| --- |", out);
    for (enum measure_kind kind = 0; kind < MEASURE_KINDS; kind++)
        if (measures[kind].is_requested)
            fputs(" ---: | ---: | ---: | ---: |", out);
    fputs(" --- |\n", out);
}

static void write_cells(FILE *out, const struct measure *measure, size_t arm_index)
{
    struct statistics statistics = compute_statistics(measure, arm_index);

    if (isnan(statistics.mean))
        fputs(" | |", out);
    else
        fprintf(out, " %s | %s to %s |", format_measurement(measure, statistics.mean).text,
                format_measurement(measure, statistics.min).text,
                format_measurement(measure, statistics.max).text);
    if (isnan(statistics.ratio))
        fputs(" | |", out);
    else
        fprintf(out, " %.3fx | %.3f to %.3f |", statistics.ratio, statistics.low, statistics.high);
}

static void write_table_row(FILE *out, const struct results *results, size_t arm_index)
{
    static const char *const verdicts[] = {[VERDICT_AGREE] = " agree",
                                           [VERDICT_DIFFER] = " **differ**",
                                           [VERDICT_UNKNOWN] = " **cannot tell**"};
    const struct arm *arm = results->arms[arm_index].arm;

    fputs("| ", out);
    write_escaped(out, make_span(arm->label), ESCAPE_MARKDOWN);
    fputs(" |", out);
    for (enum measure_kind kind = 0; kind < MEASURE_KINDS; kind++)
        if (results->measures[kind].is_requested)
            write_cells(out, &results->measures[kind], arm_index);
    fprintf(out, "%s |\n", arm_index ? verdicts[arm->verdict] : "");
}

void write_markdown(FILE *out, const struct results *results)
{
    const struct journal *journal = results->journal;

    fprintf(out, "%s\n\n", FIRST_LINE);
    write_indented(out, CODE_MARGIN, make_span(journal->command));
    for (enum measure_kind kind = 0; kind < MEASURE_KINDS; kind++)
        if (results->measures[kind].is_requested)
            write_escaped_caption(out, journal, &results->measures[kind]);
    write_table_header(out, results->measures);
    for (size_t i = 0; i < journal->arm_count; i++)
        write_table_row(out, results, i);
    for (size_t i = 1; i < journal->arm_count; i++) {
        fputs("\nWith ", out);
        write_escaped(out, make_span(journal->arms[i].label), ESCAPE_MARKDOWN);
        fputs(":\n\n", out);
        write_arm_result(out, results, i, CODE_MARGIN);
    }
}
