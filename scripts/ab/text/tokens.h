/* Splits a line into numbers, timestamps, words and the punctuation between them. */
#ifndef SLIPSTREAM_AB_TOKENS_H
#define SLIPSTREAM_AB_TOKENS_H

#include "base/span.h"

/* Longer tokens are split, so that reading one touches a bounded amount of memory. */
constexpr size_t MAX_TOKEN_LENGTH = 4096;

enum token_kind {
    TOKEN_END,
    TOKEN_QUANTITY,  /* a number, with its suffix or time unit: "1.2 s" may become "600 ms" */
    TOKEN_CODE,      /* digits with other characters: 0x7f3a, 12ab34 or a UUID */
    TOKEN_TIMESTAMP, /* a time of day, with its date and zone */
    TOKEN_WORD,
    TOKEN_PUNCTUATION,
};

struct token {
    struct span text;
    const char *number_end; /* where the suffix of a quantity starts */
    enum token_kind kind;
};

/* Returns the first token at or after `position`. */
struct token read_token(const char *position, const char *end);

/* Returns the end of the exponent that starts at `position`, or else `position`. */
const char *skip_exponent(const char *position, const char *end);

/* Returns the end of the time unit that starts at `position`, or null. */
const char *skip_time_unit(const char *position, const char *end);

/* Whether `token` is a value wherever it occurs. A word may be a value too. */
static inline bool is_numeric(const struct token *token)
{
    return token->kind >= TOKEN_QUANTITY && token->kind <= TOKEN_TIMESTAMP;
}

/* Whether `token` is numeric, or a word that looks generated: a3f9, tmp7x or dead. */
bool may_be_value(const struct token *token);

static inline struct span get_suffix(const struct token *quantity)
{
    return trim_blanks((struct span){quantity->number_end, quantity->text.end});
}

double parse_quantity(const struct token *quantity);
size_t count_significant_digits(const struct token *quantity);

#endif
