#include "figure.h"

#include "base/pattern.h"
#include "base/support.h"
#include "lines.h"
#include "tokens.h"

#include <stdlib.h>

constexpr double MAX_FIGURE = 1e100;
constexpr size_t MAX_NUMBER_LENGTH = 256;
constexpr size_t MAX_SHOWN_LENGTH = 150;

static size_t copy_without_colors(char *copy, struct span line)
{
    size_t length = 0;

    while (line.start < line.end) {
        if (*line.start == '\033' && peek_byte(line.start + 1, line.end) == '[') {
            const char *code_end = line.start + 2;

            while (is_one_of(peek_byte(code_end, line.end), "0123456789;"))
                code_end++;
            if (peek_byte(code_end, line.end) == 'm') {
                line.start = code_end + 1;
                continue;
            }
        }
        copy[length++] = *line.start++;
    }
    return length;
}

static struct span normalize_line(struct figure_finder *finder, struct span line)
{
    if (!finder->journal->has_decimal_comma && !contains_byte(line, '\033'))
        return line;
    finder->copy = check_allocation(realloc(finder->copy, get_length(line) + 1));

    size_t length = copy_without_colors(finder->copy, line);

    if (finder->journal->has_decimal_comma)
        convert_decimal_commas(finder->copy, length);
    return (struct span){finder->copy, finder->copy + length};
}

/* The 2 of jacobi2D is part of a name. A row of dots may lead to a number. */
static bool starts_number(struct span line, const char *position)
{
    char previous = (char)(position > line.start ? position[-1] : ' ');

    if (previous == '.')
        return is_digit(*position) && position - line.start > 1 && position[-2] == '.';
    return !is_letter(previous) && !is_digit(previous) && previous != '_' &&
           is_digit(peek_byte(position + (*position == '.'), line.end));
}

static const char *find_number(struct span line, struct span range)
{
    for (const char *position = range.start; position < range.end; position++)
        if (starts_number(line, position))
            return position;
    return nullptr;
}

/* Returns the end of a number such as 1,234.5 at `start`, or null. */
static const char *skip_grouped_number(const char *start, const char *end)
{
    const char *first_end = skip_digits(start, end), *position = first_end;

    if (*start == '0' || first_end == start || first_end - start > 3)
        return nullptr;
    while (peek_byte(position, end) == ',' && skip_digits(position + 1, end) == position + 4)
        position += 4;
    if (position == first_end)
        return nullptr;
    if (peek_byte(position, end) == '.' && is_digit(peek_byte(position + 1, end)))
        position = skip_digits(position + 1, end);
    return is_one_of(peek_byte(position, end), ",.") ? nullptr : position;
}

/* Returns the end of the number that starts `text`. It may end with a point, as in 5. or 5.e-3. */
static const char *skip_figure(struct span text, bool allows_groups)
{
    const char *end = get_head(text, MAX_NUMBER_LENGTH).end;
    const char *position = allows_groups ? skip_grouped_number(text.start, end) : nullptr;

    if (position)
        return position;
    position = skip_digits(text.start, end);
    if (peek_byte(position, end) == '.')
        position = skip_digits(position + 1, end);
    return skip_exponent(position, end);
}

static double parse_figure(struct span text)
{
    char number[MAX_NUMBER_LENGTH + 1], *out = number;

    for (; text.start < text.end; text.start++)
        if (*text.start != ',')
            *out++ = *text.start;
    *out = '\0';
    return strtod(number, nullptr);
}

static struct figure_match split_at_figure(struct span line, const char *start)
{
    bool is_in_list = start > line.start && start[-1] == ',';
    const char *end = skip_figure((struct span){start, line.end}, !is_in_list);
    const char *unit = skip_blanks(end, line.end);

    unit += is_one_of(peek_byte(unit, line.end), "[(");

    const char *unit_end = skip_time_unit(unit, line.end);

    if (!unit_end || is_one_of(peek_byte(unit_end, line.end), "/="))
        unit = unit_end = end;
    return (struct figure_match){parse_figure((struct span){start, end}),
                                 {unit, unit_end},
                                 {line.start, start},
                                 {unit_end, line.end}};
}

static bool find_lone_number(struct span line, struct figure_match *match)
{
    const char *start = skip_blanks(line.start, line.end);

    if (start == line.end || !starts_number(line, start))
        return false;
    *match = split_at_figure(line, start);
    return !get_length(trim_blanks(match->after));
}

bool find_figure(struct figure_finder *finder, struct span line, struct figure_match *match)
{
    bool follows_match = finder->follows_match;

    line = normalize_line(finder, line);

    struct span range = find_match(finder->journal->figure_pattern, line);

    finder->follows_match = false;
    if (!range.start)
        return follows_match && find_lone_number(line, match);

    const char *start = find_number(line, range);

    if (!start)
        start = find_number(line, line);
    if (start)
        *match = split_at_figure(line, start);
    finder->follows_match = !start;
    return start;
}

void free_figure_finder(struct figure_finder *finder)
{
    free(finder->copy);
}

bool write_last_figure(FILE *out, const struct journal *journal, const char *path)
{
    struct line_reader reader = start_reading(map_file(path), false);
    struct figure_finder finder = {.journal = journal};
    struct figure_match match;
    struct span line = {};
    char unit[32];
    double value = 0;

    while (read_raw_line(&reader)) {
        if (find_figure(&finder, reader.line.text, &match) && match.value < MAX_FIGURE) {
            line = reader.line.text;
            value = match.value;
            snprintf(unit, sizeof unit, "%.*s", (int)get_length(match.unit), match.unit.start);
        }
    }
    if (line.start) {
        struct span shown = get_head(trim_blanks(line), MAX_SHOWN_LENGTH);

        fprintf(out, "%.17g\n%s\n", value, unit);
        fwrite(shown.start, 1, get_length(shown), out);
        fputc('\n', out);
    }
    free_figure_finder(&finder);
    unmap_file(reader.file);
    return line.start;
}
