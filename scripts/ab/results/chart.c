#include "chart.h"

#include "statistics.h"

#include <math.h>

constexpr int BAR_WIDTH = 30;
constexpr int MIN_LABEL_WIDTH = 10;

struct chart {
    FILE *out;
    const struct journal *journal;
    const struct measure *measure;
    int label_width, unit_width, range_width;
    double max_mean;
};

struct range_text {
    char text[2 * sizeof(struct number_text) + sizeof "( to )"];
};

struct number_text format_measurement(const struct measure *measure, double value)
{
    struct number_text number;

    snprintf(number.text, sizeof number.text, measure->kind == MEASURE_TIME ? "%.4f" : "%.6g",
             value);
    return number;
}

static struct range_text format_range(const struct measure *measure, struct statistics statistics)
{
    struct range_text range;

    snprintf(range.text, sizeof range.text, "(%s to %s)",
             format_measurement(measure, statistics.min).text,
             format_measurement(measure, statistics.max).text);
    return range;
}

static int count_characters(const char *text)
{
    int count = 0;

    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

static int widen_to_fit(int width, const char *text)
{
    return count_characters(text) > width ? count_characters(text) : width;
}

static void write_padded(FILE *out, const char *prefix, const char *text, int width)
{
    fprintf(out, "%s%s%*s", prefix, text, width - count_characters(text), "");
}

static void write_bar(const struct chart *chart, double fraction)
{
    static const char *const partial_blocks[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    bool is_utf8 = chart->journal->is_utf8;
    size_t eighths =
        (size_t)(is_utf8 ? lround(fraction * BAR_WIDTH * 8) : lround(fraction * BAR_WIDTH) * 8);

    for (size_t i = 0; i < eighths / 8; i++)
        fputs(is_utf8 ? "█" : "#", chart->out);
    fprintf(chart->out, "%s\n", partial_blocks[eighths % 8]);
}

static void write_mean(const struct chart *chart, size_t arm_index)
{
    struct statistics statistics = compute_statistics(chart->measure, arm_index);

    write_padded(chart->out, "  ", chart->journal->arms[arm_index].label, chart->label_width);
    if (isnan(statistics.mean)) {
        fputs(" not printed in every run\n", chart->out);
        return;
    }
    fprintf(chart->out, " %9s", format_measurement(chart->measure, statistics.mean).text);
    write_padded(chart->out, " ", chart->measure->unit, chart->unit_width);
    write_padded(chart->out, "  ", format_range(chart->measure, statistics).text,
                 chart->range_width + 2);
    write_bar(chart, chart->max_mean > 0 ? statistics.mean / chart->max_mean : 0);
}

static void write_ratio(const struct chart *chart, size_t arm_index, const char *label)
{
    static const char *const conclusions[][MEASURE_KINDS] = {
        [CONCLUSION_LOWER] = {"faster with Slipstream", "lower with Slipstream"},
        [CONCLUSION_HIGHER] = {"SLOWER with Slipstream", "HIGHER with Slipstream"},
        [CONCLUSION_NOISE] = {"the difference is noise", "the difference is noise"},
        [CONCLUSION_TOO_FEW_RUNS] = {"too few runs to tell; raise --runs",
                                     "too few runs to tell; raise --runs"},
    };
    const struct measure *measure = chart->measure;
    struct statistics statistics = compute_statistics(measure, arm_index);

    write_padded(chart->out, "  ", label, chart->label_width);
    if (isnan(statistics.ratio))
        fputs(" unknown: a figure is missing or zero\n", chart->out);
    else
        fprintf(chart->out, " %8.3fx %*s  (95%% interval %.3f to %.3f): %s\n", statistics.ratio,
                chart->unit_width, "", statistics.low, statistics.high,
                conclusions[draw_conclusion(statistics, measure->run_count)][measure->kind]);
}

static void fit_chart(struct chart *chart)
{
    chart->label_width = MIN_LABEL_WIDTH;
    chart->unit_width = widen_to_fit(1, chart->measure->unit);
    for (size_t i = 0; i < chart->journal->arm_count; i++) {
        struct statistics statistics = compute_statistics(chart->measure, i);

        chart->label_width = widen_to_fit(chart->label_width, chart->journal->arms[i].label);
        if (isnan(statistics.mean))
            continue;
        chart->range_width =
            widen_to_fit(chart->range_width, format_range(chart->measure, statistics).text);
        chart->max_mean = fmax(chart->max_mean, statistics.mean);
    }
}

void write_chart(FILE *out, const struct journal *journal, const struct measure *measure)
{
    struct chart chart = {.out = out, .journal = journal, .measure = measure};
    bool is_time = measure->kind == MEASURE_TIME;

    fit_chart(&chart);
    for (size_t i = 0; i < journal->arm_count; i++)
        write_mean(&chart, i);
    if (journal->arm_count == 2) {
        write_ratio(&chart, 1, is_time ? "speed-up" : "ratio");
        return;
    }
    fputs(is_time ? "Speed-up over plain:\n" : "Plain over each arm:\n", out);
    for (size_t i = 1; i < journal->arm_count; i++)
        write_ratio(&chart, i, journal->arms[i].label);
}
