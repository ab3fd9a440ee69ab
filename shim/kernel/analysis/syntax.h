/* Parses the parts of a statement: numbers, declarations and operands. Each function fails the
 * analysis on text that it does not expect. */
#ifndef SLIPSTREAM_ANALYSIS_SYNTAX_H
#define SLIPSTREAM_ANALYSIS_SYNTAX_H

#include "kernel/image/lexer.h"
#include "scope.h"

constexpr size_t MAX_OPERAND_COUNT = 64;

/* A position in a function's text. */
struct reader {
    struct name_resolver *resolver;
    struct scope *scope;
    struct lexer lexer;
    struct token token; /* the next one; a word includes its modifiers */
};

struct variable {
    struct bytes name;
    uint64_t size, alignment;
};

struct operand_list {
    struct operand items[MAX_OPERAND_COUNT];
    size_t count;
    size_t first_group_size; /* how many items the first operand has */
};

/* Returns the next token, and advances. */
struct token take_token(struct reader *reader);

/* Each advances only if the next token matches. */
bool accept_token(struct reader *reader, int kind);
bool accept_text(struct reader *reader, const char *text);

void expect_token(struct reader *reader, int kind);
struct bytes expect_identifier(struct reader *reader);
uint64_t expect_integer(struct reader *reader);

/* Fails at the next token. */
[[noreturn]] void fail_syntax(const struct reader *reader);

/* Advances past the next semicolon. */
void skip_statement(struct reader *reader);

/* Starts after .reg, and reads through the semicolon. */
void parse_registers(struct reader *reader);

/* Starts after the state space, and reads through the name and its dimensions. */
struct variable parse_variable(struct reader *reader);

struct operand parse_operand(struct reader *reader);

/* Reads through the semicolon. Vectors and addresses are flattened into their elements. */
void parse_operands(struct reader *reader, struct operand_list *list);

#endif
