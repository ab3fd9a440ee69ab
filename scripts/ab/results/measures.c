#include "measures.h"

#include "base/support.h"

#include <math.h>
#include <stdlib.h>

/* Scaling a figure by a power of ten must not add digits to it. */
static double round_figure(double value)
{
    char text[32];

    snprintf(text, sizeof text, "%.10g", value);
    return strtod(text, nullptr);
}

static double get_seconds_per_unit(const char *unit)
{
    if (*unit == 's')
        return 1;
    if (strncmp(unit, "ms", 2) == 0 || strncmp(unit, "milli", 5) == 0)
        return 1e-3;
    return *unit == 'n' ? 1e-9 : 1e-6;
}

/* Reads what write_last_figure() wrote for `run`. */
static double read_figure(struct measure *measure, const struct journal *journal,
                          const struct run *run)
{
    struct mapping *file = map_work_file(journal, run->name, "figure");
    struct span text = file->bytes, number = split_line(&text), unit_text = split_line(&text);
    double value = get_length(text) ? strtod(number.start, nullptr) : NAN;
    char *unit = format_string("%.*s", (int)get_length(unit_text), unit_text.start);

    if (!measure->line.start && !isnan(value)) {
        free(measure->unit);
        measure->unit = unit;
        measure->line = split_line(&text);
        measure->line_file = file;
        return round_figure(value);
    }
    if (*unit && *measure->unit)
        value *= get_seconds_per_unit(unit) / get_seconds_per_unit(measure->unit);
    free(unit);
    unmap_file(file);
    return round_figure(value);
}

struct measure load_measure(const struct journal *journal, enum measure_kind kind)
{
    size_t run_count = (size_t)journal->timed_run_count;
    size_t *counts = allocate_array(journal->arm_count, sizeof *counts);
    struct measure measure = {
        .kind = kind,
        .is_requested = kind == MEASURE_TIME ? journal->shows_times : *journal->figure_source,
        .unit = format_string("%s", kind == MEASURE_TIME ? "s" : ""),
        .values = allocate_array(journal->arm_count * run_count, sizeof(double)),
        .run_count = run_count};

    for (const struct run *run = journal->runs; run < journal->runs + journal->run_count; run++) {
        if (!run->is_timed || !measure.is_requested)
            continue;

        size_t arm_index = (size_t)(get_arm(journal, run->arm_id) - journal->arms);

        get_values(&measure, arm_index)[counts[arm_index]++] =
            kind == MEASURE_TIME ? (double)(run->end_us - run->start_us) / 1e6
                                 : read_figure(&measure, journal, run);
    }
    free(counts);
    return measure;
}

void free_measure(struct measure *measure)
{
    free(measure->unit);
    free(measure->values);
    if (measure->line_file)
        unmap_file(measure->line_file);
}

void write_caption(FILE *out, const struct journal *journal, const struct measure *measure)
{
    if (measure->kind == MEASURE_TIME) {
        fprintf(out, "Whole-process time, %zu runs in each arm%s%s", measure->run_count,
                *journal->gpu_name ? ", on " : "", journal->gpu_name);
    } else if (measure->line.start) {
        fputs("The program's own figure, from the line \"", out);
        fwrite(measure->line.start, 1, get_length(measure->line), out);
        fputc('"', out);
    } else {
        fprintf(out, "No figure: no line of stdout or stderr that matches '%s' has a number",
                journal->figure_source);
    }
}
