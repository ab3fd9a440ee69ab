/* Byte ranges, which may hold NUL bytes, and ASCII character classes. */
#ifndef SLIPSTREAM_AB_SPAN_H
#define SLIPSTREAM_AB_SPAN_H

#include <stddef.h>
#include <string.h>

struct span {
    const char *start, *end;
};

static inline struct span make_span(const char *string)
{
    return (struct span){string, string + strlen(string)};
}

static inline size_t get_length(struct span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool are_equal(struct span a, struct span b)
{
    return get_length(a) == get_length(b) && memcmp(a.start, b.start, get_length(a)) == 0;
}

static inline bool contains_byte(struct span span, char byte)
{
    return memchr(span.start, byte, get_length(span));
}

/* The first `length` bytes, or all if there are fewer. */
static inline struct span get_head(struct span span, size_t length)
{
    return get_length(span) > length ? (struct span){span.start, span.start + length} : span;
}

static inline struct span get_tail(struct span span, size_t length)
{
    return get_length(span) > length ? (struct span){span.end - length, span.end} : span;
}

/* The byte at `position`, or NUL at and after `end`. */
static inline char peek_byte(const char *position, const char *end)
{
    return (char)(position < end ? *position : '\0');
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_hex_digit(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

static inline bool is_non_ascii(char c)
{
    return c & 0x80;
}

static inline bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_one_of(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

static inline const char *skip_digits(const char *position, const char *end)
{
    while (position < end && is_digit(*position))
        position++;
    return position;
}

static inline const char *skip_blanks(const char *position, const char *end)
{
    while (position < end && is_blank(*position))
        position++;
    return position;
}

static inline struct span trim_blanks(struct span span)
{
    span.start = skip_blanks(span.start, span.end);
    while (span.end > span.start && is_blank(span.end[-1]))
        span.end--;
    return span;
}

/* Removes the first line and its newline from `text`, and returns that line. */
static inline struct span split_line(struct span *text)
{
    const char *newline = memchr(text->start, '\n', get_length(*text));
    struct span line = {text->start, newline ? newline : text->end};

    text->start = newline ? newline + 1 : text->end;
    return line;
}

#endif
