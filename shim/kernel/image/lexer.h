/* Splits PTX text into tokens. */
#ifndef SLIPSTREAM_IMAGE_LEXER_H
#define SLIPSTREAM_IMAGE_LEXER_H

#include "bytes.h"

/* Any other token is a punctuation character, and has that character as its kind. */
enum token_kind {
    TOKEN_END = 0,
    TOKEN_INVALID = 256,
    TOKEN_WORD,      /* an identifier, opcode, register or number */
    TOKEN_DIRECTIVE, /* a directive or a modifier, with its dot */
    TOKEN_STRING,
};

struct token {
    int kind;
    struct bytes text;
};

struct lexer {
    const unsigned char *cursor;
    const unsigned char *end;
};

/* A bit for each ASCII letter and digit, '$' and '_'. */
static inline bool is_word_character(unsigned char character)
{
    static const uint64_t bitmap[4] = {0x03ff001000000000, 0x07fffffe87fffffe};
    return bitmap[character / 64] >> character % 64 & 1;
}

/* Returns 0 at the end of the text. */
static inline unsigned char peek_character(const struct lexer *lexer)
{
    return lexer->cursor < lexer->end ? *lexer->cursor : 0;
}

/* Starts after the comment's first character. Returns false if the comment does not end. */
static inline bool skip_comment(struct lexer *lexer)
{
    bool is_block = *lexer->cursor++ == '*';
    for (unsigned char character; (character = peek_character(lexer));) {
        lexer->cursor++;
        if (!is_block && character == '\n')
            return true;
        if (is_block && character == '*' && peek_character(lexer) == '/') {
            lexer->cursor++;
            return true;
        }
    }
    return !is_block;
}

/* Starts after the opening quote. PTX does not define whether a backslash escapes a quote, so
 * that sequence is rejected. */
static inline bool skip_string(struct lexer *lexer)
{
    for (unsigned char character; (character = peek_character(lexer)) && character != '\n';) {
        lexer->cursor++;
        if (character == '"')
            return lexer->cursor[-2] != '\\';
    }
    return false;
}

[[gnu::always_inline]] static inline struct token read_token(struct lexer *lexer)
{
    for (unsigned char first; (first = peek_character(lexer));) {
        const unsigned char *start = lexer->cursor++;
        if (first <= ' ')
            continue;
        if (first == '.' || first == '%' || is_word_character(first)) {
            const unsigned char *end = start + 1;
            while (end < lexer->end && is_word_character(*end))
                end++;
            lexer->cursor = end;
            return (struct token){first == '.' ? TOKEN_DIRECTIVE : TOKEN_WORD,
                                  {start, end - start}};
        }
        if (first == '/' && (peek_character(lexer) == '/' || peek_character(lexer) == '*')) {
            if (skip_comment(lexer))
                continue;
            return (struct token){.kind = TOKEN_INVALID};
        }
        if (first == '"')
            return (struct token){.kind = skip_string(lexer) ? TOKEN_STRING : TOKEN_INVALID};
        /* A preprocessor directive could change the meaning of any token. */
        return (struct token){.kind = first == '#' ? TOKEN_INVALID : first};
    }
    return (struct token){.kind = TOKEN_END};
}

static inline struct token peek_token(const struct lexer *lexer)
{
    struct lexer copy = *lexer;
    return read_token(&copy);
}

/* Extends `token`, which was just read, over the modifiers that follow it without a space, as in
 * ld.shared::cta.u32 or %tid.x. */
static inline void read_modifiers(struct lexer *lexer, struct token *token)
{
    for (;;) {
        unsigned char next = peek_character(lexer);
        if (next == ':' && lexer->end - lexer->cursor > 1 && lexer->cursor[1] == ':')
            lexer->cursor += 2;
        else if (next == '.' || is_word_character(next))
            lexer->cursor++;
        else
            break;
    }
    token->text.size = lexer->cursor - token->text.data;
}

static inline bool is_identifier(struct token token)
{
    return token.kind == TOKEN_WORD && (token.text.data[0] < '0' || token.text.data[0] > '9');
}

static inline bool is_last_token(struct token token)
{
    return token.kind == TOKEN_END || token.kind == TOKEN_INVALID;
}

#endif
