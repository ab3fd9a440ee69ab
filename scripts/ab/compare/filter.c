#include "filter.h"

#include "base/pattern.h"
#include "base/support.h"
#include "text/figure.h"

#include <stdlib.h>

/* The padding around a figure changes with its width. */
static void write_without_figure(FILE *out, const struct figure_match *match)
{
    struct span before = match->before, after = match->after;

    while (before.end > before.start && is_one_of(before.end[-1], " \t"))
        before.end--;
    while (is_one_of(peek_byte(after.start, after.end), " \t"))
        after.start++;
    fwrite(before.start, 1, get_length(before), out);
    fprintf(out, "%s*%s", before.end < match->before.end ? " " : "",
            after.start > match->after.start ? " " : "");
    fwrite(after.start, 1, get_length(after), out);
}

static void write_with_decimal_points(FILE *out, struct span text)
{
    char *copy = memcpy(allocate_array(get_length(text), 1), text.start, get_length(text));

    convert_decimal_commas(copy, get_length(text));
    fwrite(copy, 1, get_length(text), out);
    free(copy);
}

static void write_line(FILE *out, struct figure_finder *finder, struct span text,
                       struct filter_result *result)
{
    const struct journal *journal = finder->journal;
    struct span content = {text.start, text.end - (get_length(text) && text.end[-1] == '\r')};
    struct figure_match match;

    /* $ matches before or after the CR of a CRLF. */
    if (journal->ignore_pattern &&
        (matches_pattern(journal->ignore_pattern, text) ||
         (content.end < text.end && matches_pattern(journal->ignore_pattern, content)))) {
        result->has_ignored_line = true;
        fputc(IGNORED_LINE, out);
    } else if (journal->figure_pattern && find_figure(finder, text, &match)) {
        result->has_figure = true;
        write_without_figure(out, &match);
    } else if (journal->has_decimal_comma) {
        write_with_decimal_points(out, text);
    } else {
        fwrite(text.start, 1, get_length(text), out);
    }
}

void filter_output(const struct journal *journal, struct output *output,
                   struct filter_result *result)
{
    if (!journal->ignore_pattern && !journal->figure_pattern && !journal->has_decimal_comma)
        return;

    FILE *out = create_temporary_file(journal->directory);
    struct line_reader reader = start_reading(output->file, false);
    struct figure_finder finder = {.journal = journal};

    while (read_raw_line(&reader)) {
        write_line(out, &finder, reader.line.text, result);
        if (reader.line.text.end < output->file->bytes.end)
            fputc('\n', out);
    }
    free_figure_finder(&finder);
    unmap_file(output->file);
    output->file = map_temporary_file(out);
}
