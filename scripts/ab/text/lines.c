#include "lines.h"

constexpr size_t MAX_HEADING_LENGTH = 4096;

struct line_reader start_reading(struct mapping *file, bool tracks_headings)
{
    return (struct line_reader){
        .file = file, .position = file->bytes.start, .tracks_headings = tracks_headings};
}

static bool is_heading(struct span text)
{
    bool has_letter = false;

    if (get_length(text) > MAX_HEADING_LENGTH)
        return false;
    for (const char *c = text.start; c < text.end; c++) {
        if (is_digit(*c))
            return false;
        has_letter |= is_letter(*c);
    }
    return has_letter || !get_length(trim_blanks(text));
}

bool read_raw_line(struct line_reader *reader)
{
    struct line *line = &reader->line;
    const char *end = reader->file->bytes.end;

    if (reader->position == end)
        return false;
    if (reader->tracks_headings && line->number && !is_ignored_line(line->text)) {
        line->follows_heading = is_heading(line->text);
        if (line->follows_heading) {
            line->heading = line->text;
            reader->heading_number = line->number;
        }
    }
    line->text = (struct span){reader->position, find_byte(reader->file, reader->position, '\n')};
    line->number++;
    reader->position = line->text.end + (line->text.end < end);
    return true;
}

bool read_line(struct line_reader *reader)
{
    while (read_raw_line(reader))
        if (!is_ignored_line(reader->line.text))
            return true;
    return false;
}

static bool is_separator(char c)
{
    return c == ',' || c == '.';
}

void convert_decimal_commas(char *text, size_t length)
{
    const char *end = text + length;

    for (const char *start = text; start < end; start++) {
        if (!is_digit(*start) || (start > text && (is_digit(start[-1]) || is_separator(start[-1]))))
            continue;

        const char *comma = skip_digits(start, end);

        if (peek_byte(comma, end) != ',' || !is_digit(peek_byte(comma + 1, end)))
            continue;

        const char *next = skip_digits(comma + 1, end);

        if (!is_separator(peek_byte(next, end)) || !is_digit(peek_byte(next + 1, end)))
            text[comma - text] = '.';
    }
}
