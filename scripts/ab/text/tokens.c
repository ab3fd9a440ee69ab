#include "tokens.h"

#include "timestamps.h"

#include <stdlib.h>

static const char BYTE_ORDER_MARK[] = "\ufeff";

static bool is_word_byte(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || is_non_ascii(c);
}

static bool is_sign(char c)
{
    return c == '-' || c == '+';
}

static const char *skip_word(const char *position, const char *end)
{
    while (position < end && is_word_byte(*position))
        position++;
    return position;
}

/* A sign or a point is a token by itself, since it may start a number. */
static const char *skip_punctuation(const char *position, const char *end)
{
    if (is_sign(*position) || *position == '.')
        return position + 1;
    while (position < end && !is_word_byte(*position) && !is_blank(*position) &&
           !is_sign(*position) && *position != '.')
        position++;
    return position;
}

const char *skip_exponent(const char *position, const char *end)
{
    if ((peek_byte(position, end) | 0x20) != 'e')
        return position;

    const char *digits = position + 1 + is_sign(peek_byte(position + 1, end));

    return is_digit(peek_byte(digits, end)) ? skip_digits(digits, end) : position;
}

/* Returns null if no number starts at `position`. */
static const char *skip_number(const char *position, const char *end)
{
    const char *digits = position + is_sign(*position);

    position = skip_digits(digits, end);
    if (peek_byte(position, end) == '.' && is_digit(peek_byte(position + 1, end)))
        position = skip_digits(position + 1, end);
    return position == digits ? nullptr : skip_exponent(position, end);
}

static const char *skip_uuid(const char *position, const char *end)
{
    static const char layout[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

    if (end - position < (ptrdiff_t)strlen(layout) || position[8] != '-')
        return nullptr;
    for (const char *expected = layout; *expected; expected++, position++)
        if (*expected == '-' ? *position != '-' : !is_hex_digit(*position))
            return nullptr;
    return position;
}

const char *skip_time_unit(const char *position, const char *end)
{
    static const char units[][16] = {
        "s",      "ms",      "us",          "ns",           "µs",          "μs",          "sec",
        "secs",   "msec",    "msecs",       "usec",         "usecs",       "nsec",        "nsecs",
        "second", "seconds", "millisecond", "milliseconds", "microsecond", "microseconds"};
    char first = peek_byte(position, end);

    if (first != 's' && first != 'm' && first != 'u' && first != 'n' && !is_non_ascii(first))
        return nullptr;

    struct span word = get_head((struct span){position, end}, sizeof *units - 1);

    word.end = skip_word(word.start, word.end);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (units[i][0] == first && !units[i][get_length(word)] &&
            memcmp(units[i], word.start, get_length(word)) == 0)
            return word.end;
    return nullptr;
}

/* In "x = 5 s = 4", s is a name. */
static const char *skip_separate_unit(const char *number_end, const char *end)
{
    const char *unit_end = skip_time_unit(skip_blanks(number_end, end), end);

    if (!unit_end || is_one_of(peek_byte(skip_blanks(unit_end, end), end), "=:"))
        return number_end;
    return unit_end;
}

static struct token read_number(const char *start, const char *number_end, const char *end)
{
    enum token_kind kind = TOKEN_QUANTITY;
    const char *position = number_end;

    for (; position < end && is_word_byte(*position) && !is_non_ascii(*position); position++)
        if (!is_letter(*position))
            kind = TOKEN_CODE;
    if (position == number_end)
        position = skip_separate_unit(number_end, end);
    return (struct token){{start, position}, number_end, kind};
}

static struct token make_token(const char *start, const char *end, enum token_kind kind)
{
    return (struct token){{start, end}, start, kind};
}

static struct token read_token_at(const char *start, const char *end)
{
    struct span mark = make_span(BYTE_ORDER_MARK);
    const char *token_end;

    if ((token_end = skip_uuid(start, end)))
        return make_token(start, token_end, TOKEN_CODE);
    if (is_digit(*start) && (token_end = skip_timestamp(start, end)))
        return make_token(start, token_end, TOKEN_TIMESTAMP);
    if (!is_letter(*start) && (token_end = skip_number(start, end)))
        return read_number(start, token_end, end);
    if (*start == *mark.start && are_equal(get_head((struct span){start, end}, 3), mark))
        return make_token(start, start + get_length(mark), TOKEN_PUNCTUATION);
    if (is_word_byte(*start))
        return make_token(start, skip_word(start, end), TOKEN_WORD);
    return make_token(start, skip_punctuation(start, end), TOKEN_PUNCTUATION);
}

struct token read_token(const char *position, const char *end)
{
    const char *limit = get_head((struct span){position, end}, MAX_TOKEN_LENGTH).end;
    const char *start = skip_blanks(position, limit);

    if (start == end)
        return make_token(end, end, TOKEN_END);
    if (start == limit)
        return make_token(position, limit, TOKEN_PUNCTUATION);
    return read_token_at(start, get_head((struct span){start, end}, MAX_TOKEN_LENGTH).end);
}

bool may_be_value(const struct token *token)
{
    bool is_hex = get_length(token->text) >= 4;

    if (token->kind != TOKEN_WORD)
        return is_numeric(token);
    for (const char *c = token->text.start; c < token->text.end; c++) {
        if (is_digit(*c))
            return true;
        is_hex &= is_hex_digit(*c);
    }
    return is_hex;
}

double parse_quantity(const struct token *quantity)
{
    char number[MAX_TOKEN_LENGTH + 1];
    size_t length = (size_t)(quantity->number_end - quantity->text.start);

    memcpy(number, quantity->text.start, length);
    number[length] = '\0';
    return strtod(number, nullptr);
}

size_t count_significant_digits(const struct token *quantity)
{
    size_t count = 0;

    for (const char *c = quantity->text.start; c < quantity->number_end && !is_letter(*c); c++)
        count += is_digit(*c) && (count || *c != '0');
    return count;
}
