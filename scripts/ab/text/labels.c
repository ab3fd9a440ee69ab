#include "labels.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "base/support.h"

constexpr size_t CACHE_SIZE = 1024;
constexpr size_t MAX_ROW_LENGTH = 4096;

struct phrase_cache {
    struct pattern *compiled;
    uint64_t hashes[CACHE_SIZE];
    bool results[CACHE_SIZE];
};

void make_phrase(struct phrase *phrase, struct span text)
{
    char *out = phrase->text;

    text = get_head(text, MAX_LABEL_LENGTH);
    *out++ = ' ';
    for (const char *c = text.start; c < text.end; c++) {
        if (is_letter(*c) || is_non_ascii(*c)) {
            *out++ = (char)(is_letter(*c) ? *c | 0x20 : *c);
            continue;
        }
        if (out[-1] != ' ')
            *out++ = ' ';
        if (*c == '/')
            out = mempcpy(out, "/ ", 2);
    }
    if (out[-1] != ' ')
        *out++ = ' ';
    phrase->length = (size_t)(out - phrase->text);
}

bool matches_phrase(struct phrase_pattern *pattern, const struct phrase *phrase)
{
    if (!pattern->cache) {
        pattern->cache = allocate_array(1, sizeof *pattern->cache);
        pattern->cache->compiled = compile_pattern(pattern->source);
    }

    struct phrase_cache *cache = pattern->cache;
    struct span text = {phrase->text, phrase->text + phrase->length};
    uint64_t hash = hash_span(text);
    size_t slot = hash % CACHE_SIZE;

    if (cache->hashes[slot] != hash) {
        cache->hashes[slot] = hash;
        cache->results[slot] = matches_pattern(cache->compiled, text);
    }
    return cache->results[slot];
}

static bool ends_with_number(const char *start, const char *end)
{
    while (end > start && is_letter(end[-1]))
        end--;
    return end > start && is_digit(end[-1]);
}

/* Whether the text ends with a number, or with a number and a unit such as ms. */
static bool ends_with_quantity(const char *start, const char *end)
{
    if (ends_with_number(start, end))
        return true;
    if (end == start || *--end != 's')
        return false;
    end -= end > start && is_letter(end[-1]);

    const char *unit = end;

    while (end > start && end[-1] == ' ')
        end--;
    return end < unit && ends_with_number(start, end);
}

struct span find_label(const struct line *line, const char *value)
{
    const char *limit = get_tail((struct span){line->text.start, value}, MAX_LABEL_LENGTH).start;
    const char *start = value;

    for (; start > limit; start--) {
        char c = start[-1];

        if (c == ',' || c == ';' || c == '|' ||
            (is_blank(c) && ends_with_quantity(limit, start - 1)))
            break;
    }
    return (struct span){start, value};
}

struct span find_short_label(const struct line *line, const char *value)
{
    const char *limit = find_label(line, value).start, *start = value;

    while (start > limit && !is_digit(start[-1]))
        start--;
    return (struct span){start, value};
}

static void add_field(struct fields *fields, const char *start, const char *end)
{
    if (fields->count < MAX_FIELDS)
        fields->items[fields->count] = (struct span){start, end};
    fields->count++;
}

static void split_at_delimiter(struct fields *fields, struct span text, char delimiter)
{
    fields->count = 0;
    for (const char *end; (end = memchr(text.start, delimiter, get_length(text)));) {
        add_field(fields, text.start, end);
        text.start = end + 1;
    }
    add_field(fields, text.start, text.end);
}

static bool is_gap(char c)
{
    return is_blank(c) || c == ',' || c == '|';
}

/* A unit in parentheses belongs to the title before it. With `joins_words`, so does any word. */
static void split_at_gaps(struct fields *fields, struct span text, bool joins_words)
{
    const char *start = nullptr;

    fields->count = 0;
    for (const char *c = text.start; c < text.end; c++) {
        char next = peek_byte(c + 1, text.end);
        bool is_joined = *c == ' ' && next && (next == '(' || (joins_words && !is_gap(next)));

        if (!is_gap(*c)) {
            start = start ? start : c;
        } else if (start && !is_joined) {
            add_field(fields, start, c);
            start = nullptr;
        }
    }
    if (start)
        add_field(fields, start, text.end);
}

/* Returns whether there are as many titles as cells. */
static bool split_table(struct fields *titles, struct fields *cells, const struct line *line)
{
    struct span heading = trim_blanks(line->heading);

    for (const char *delimiter = ";|\t,"; *delimiter; delimiter++) {
        if (contains_byte(heading, *delimiter)) {
            split_at_delimiter(titles, line->heading, *delimiter);
            split_at_delimiter(cells, line->text, *delimiter);
            if (titles->count == cells->count)
                return true;
        }
    }
    heading.start += peek_byte(heading.start, heading.end) == '#';
    split_at_gaps(cells, line->text, false);
    split_at_gaps(titles, heading, true);
    if (titles->count != cells->count)
        split_at_gaps(titles, heading, false);
    return titles->count == cells->count;
}

void get_column_title(struct phrase *title, const struct line *line, const char *value)
{
    static struct phrase_pattern statistic = {
        .source = "^ (min|max|minimum|maximum|mean|avg|average|median|total) $"};
    struct table_row *row = line->table_row;
    size_t index = 0;

    if (!row->is_split)
        row->fits_heading = line->heading.start && get_length(line->text) <= MAX_ROW_LENGTH &&
                            split_table(&row->titles, &row->cells, line) && row->cells.count &&
                            row->cells.count <= MAX_FIELDS;
    row->is_split = true;
    make_phrase(title, make_span(""));
    if (!row->fits_heading)
        return;
    while (index + 1 < row->cells.count && row->cells.items[index + 1].start <= value)
        index++;

    /* In "Min (sec)  Max  Average", the unit carries over to the right. */
    do
        make_phrase(title, row->titles.items[index]);
    while (index-- && matches_phrase(&statistic, title));
}
