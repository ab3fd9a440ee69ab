#include "pattern.h"

#include "support.h"

#include <limits.h>
#include <regex.h>
#include <stdlib.h>

/* The regex functions of glibc take lengths as int. */
constexpr size_t MAX_TEXT_LENGTH = 1 << 30;

/* A search restarts at every offset, so a repetition can make it quadratic in a longer text. */
constexpr size_t MAX_SEARCHED_LENGTH = 1024;

/* A brace or a star with nothing to repeat is literal, and a dot matches NUL. */
constexpr reg_syntax_t SYNTAX = RE_BACKSLASH_ESCAPE_IN_LISTS | RE_CHAR_CLASSES |
                                RE_CONTEXT_INDEP_ANCHORS | RE_DOT_NEWLINE | RE_INTERVALS |
                                RE_INVALID_INTERVAL_ORD | RE_NO_BK_BRACES | RE_NO_BK_PARENS |
                                RE_NO_BK_REFS | RE_NO_BK_VBAR | RE_NO_EMPTY_RANGES | RE_NO_GNU_OPS;

struct pattern {
    regex_t search;
    regex_t scan; /* .*(SOURCE), which matches at offset 0 in one pass */
    bool has_repetition;
};

/* Reads the escape sequence after a backslash. Returns the byte that it names, or -1. */
static int read_escape(const char **position)
{
    static const char names[] = "abfnrtv", bytes[] = "\a\b\f\n\r\t\v";
    const char *start = *position;
    bool is_hex = *start == 'x' && is_hex_digit(start[1]);
    char digits[4] = "", *digits_end;

    if (is_one_of(*start, names))
        return bytes[strchr(names, *(*position)++) - names];
    if (!is_hex && !is_one_of(*start, "01234567"))
        return -1;
    snprintf(digits, sizeof digits, "%.*s", is_hex ? 2 : 3, start + is_hex);

    long byte = strtol(digits, &digits_end, is_hex ? 16 : 8);

    *position += is_hex + (digits_end - digits);
    return (int)(byte & UCHAR_MAX);
}

/* awk expands sequences such as \t and \033 before it compiles an expression. */
static void expand_escapes(FILE *out, const char *source)
{
    while (*source) {
        fputc(*source, out);
        if (*source++ != '\\' || !*source)
            continue;

        int byte = read_escape(&source);

        fputc(byte < 0 ? *source++ : byte, out);
    }
}

/* Returns null, or a description of the error. */
static const char *compile_regex(regex_t *regex, const char *prefix, const char *source,
                                 const char *suffix)
{
    struct buffer expanded;
    FILE *out = open_buffer(&expanded);

    fputs(prefix, out);
    expand_escapes(out, source);
    fputs(suffix, out);
    close_buffer(&expanded);
    regex->fastmap = allocate_array(UCHAR_MAX + 1, 1);
    re_set_syntax(SYNTAX);

    const char *error = re_compile_pattern(expanded.data, expanded.size, regex);

    free(expanded.data);
    return error;
}

struct pattern *compile_pattern(const char *source)
{
    struct pattern *pattern = allocate_array(1, sizeof *pattern);
    const char *error = compile_regex(&pattern->search, "", source, "");

    pattern->has_repetition = strpbrk(source, "*+{");
    if (!error && pattern->has_repetition)
        error = compile_regex(&pattern->scan, ".*(", source, ")");
    if (error)
        exit_with_error("cannot compile '%s': %s", source, error);
    return pattern;
}

void free_pattern(struct pattern *pattern)
{
    regfree(&pattern->search);
    regfree(&pattern->scan);
    free(pattern);
}

/* Returns the offset of the first match up to `max_offset`, or -1. */
static regoff_t search_text(regex_t *regex, struct span text, size_t max_offset)
{
    if (get_length(text) > MAX_TEXT_LENGTH)
        exit_with_error("cannot match a line of %zu bytes: the limit is 1 GiB", get_length(text));

    regoff_t length = (regoff_t)get_length(text);
    regoff_t offset = re_search(regex, text.start, length, 0, (regoff_t)max_offset, nullptr);

    if (offset < -1)
        exit_with_error("cannot match a line of %d bytes: out of memory", length);
    return offset;
}

static bool needs_scan(const struct pattern *pattern, struct span text)
{
    return pattern->has_repetition && get_length(text) > MAX_SEARCHED_LENGTH;
}

bool matches_pattern(struct pattern *pattern, struct span text)
{
    if (needs_scan(pattern, text))
        return search_text(&pattern->scan, text, 0) >= 0;
    return search_text(&pattern->search, text, get_length(text)) >= 0;
}

struct span find_match(struct pattern *pattern, struct span text)
{
    if (needs_scan(pattern, text) && !matches_pattern(pattern, text))
        return (struct span){};

    regoff_t offset = search_text(&pattern->search, text, get_length(text));

    if (offset < 0)
        return (struct span){};

    regoff_t length =
        re_match(&pattern->search, text.start, (regoff_t)get_length(text), offset, nullptr);

    return (struct span){text.start + offset, text.start + offset + (length < 0 ? 0 : length)};
}
