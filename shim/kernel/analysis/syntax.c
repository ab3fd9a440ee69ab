#include "syntax.h"

#include "mnemonic.h"

constexpr uint64_t MAX_VARIABLE_SIZE = (uint64_t)1 << 40;

struct token take_token(struct reader *reader)
{
    struct token token = reader->token;
    reader->token = read_token(&reader->lexer);
    if (reader->token.kind == TOKEN_WORD)
        read_modifiers(&reader->lexer, &reader->token);
    return token;
}

void fail_syntax(const struct reader *reader)
{
    struct bytes text = reader->token.text;
    if (text.size == 0 && !is_last_token(reader->token))
        text = (struct bytes){reader->lexer.cursor - 1, 1};
    fail_with_name(reader->resolver->workspace, "unexpected token", text);
}

bool accept_token(struct reader *reader, int kind)
{
    if (reader->token.kind != kind)
        return false;
    take_token(reader);
    return true;
}

bool accept_text(struct reader *reader, const char *text)
{
    return equals_string(reader->token.text, text) && accept_token(reader, reader->token.kind);
}

void expect_token(struct reader *reader, int kind)
{
    if (!accept_token(reader, kind))
        fail_syntax(reader);
}

struct bytes expect_identifier(struct reader *reader)
{
    if (!is_identifier(reader->token))
        fail_syntax(reader);
    return take_token(reader).text;
}

/* Returns 16 or more for a character that is no hexadecimal digit. */
static unsigned decode_digit(unsigned char character)
{
    unsigned letter = (character | ' ') - 'a';
    return character >= '0' && character <= '9' ? character - (unsigned)'0'
           : letter < 6                         ? 10 + letter
                                                : 16;
}

static bool decode_integer(struct bytes text, uint64_t *value)
{
    size_t end = text.size - (text.data[text.size - 1] == 'U');
    unsigned prefix = end > 2 && text.data[0] == '0' ? text.data[1] | ' ' : 0;
    unsigned radix = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text.data[0] == '0' ? 8 : 10;
    *value = 0;
    for (size_t offset = radix == 16 || radix == 2 ? 2 : 0; offset < end; offset++) {
        unsigned digit = decode_digit(text.data[offset]);
        if (digit >= radix || __builtin_mul_overflow(*value, radix, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return end != 0;
}

uint64_t expect_integer(struct reader *reader)
{
    uint64_t value;
    if (reader->token.kind != TOKEN_WORD || !decode_integer(reader->token.text, &value))
        fail_syntax(reader);
    take_token(reader);
    return value;
}

void skip_statement(struct reader *reader)
{
    while (!accept_token(reader, ';')) {
        if (is_last_token(reader->token))
            fail_syntax(reader);
        charge_work(reader->resolver->workspace, 4);
        take_token(reader);
    }
}

static struct type expect_type(struct reader *reader)
{
    struct type type = decode_type(reader->token.text);
    if (reader->token.kind != TOKEN_DIRECTIVE || type.class == TYPE_NONE)
        fail_syntax(reader);
    take_token(reader);
    return type;
}

void parse_registers(struct reader *reader)
{
    struct type type = expect_type(reader);
    do {
        struct bytes name = expect_identifier(reader);
        bool is_numbered = accept_token(reader, '<');
        uint64_t count = is_numbered ? expect_integer(reader) : 1;
        if (is_numbered)
            expect_token(reader, '>');
        struct operand first = {OPERAND_REGISTER,
                                .index = create_registers(reader->resolver, count, type.width)};
        if (count != 0)
            declare_name(reader->resolver, reader->scope, name, is_numbered ? count : 0, first);
    } while (accept_token(reader, ','));
    expect_token(reader, ';');
}

/* Skips what a parameter declares about the memory to which it points. */
static void skip_pointer_attribute(struct reader *reader)
{
    if (!accept_text(reader, ".ptr"))
        return;
    if (get_variable_kind(reader->token.text) != VARIABLE_NONE)
        take_token(reader);
    if (accept_text(reader, ".align"))
        expect_integer(reader);
}

struct variable parse_variable(struct reader *reader)
{
    struct variable variable = {.alignment =
                                    accept_text(reader, ".align") ? expect_integer(reader) : 1};
    variable.size = accept_text(reader, ".v2") ? 2 : accept_text(reader, ".v4") ? 4 : 1;
    variable.size *= expect_type(reader).width / 8;
    if (variable.alignment < variable.size)
        variable.alignment = variable.size;
    skip_pointer_attribute(reader);
    variable.name = expect_identifier(reader);
    while (accept_token(reader, '[')) {
        uint64_t length = reader->token.kind == ']' ? 0 : expect_integer(reader);
        if (__builtin_mul_overflow(variable.size, length, &variable.size) ||
            variable.size > MAX_VARIABLE_SIZE)
            fail_syntax(reader);
        expect_token(reader, ']');
    }
    return variable;
}

static bool is_float_literal(struct token token)
{
    struct bytes text = token.text;
    if (token.kind != TOKEN_WORD || is_identifier(token) || text.size < 2)
        return false;
    unsigned prefix = text.data[0] == '0' ? text.data[1] | ' ' : 0;
    return prefix == 'f' || prefix == 'd' || memchr(text.data, '.', text.size);
}

static uint64_t parse_signed_integer(struct reader *reader)
{
    return accept_token(reader, '-') ? -expect_integer(reader) : expect_integer(reader);
}

static struct operand parse_literal(struct reader *reader)
{
    bool is_negative = accept_token(reader, '-');
    if (is_float_literal(reader->token)) {
        take_token(reader);
        return (struct operand){.kind = OPERAND_UNKNOWN};
    }
    uint64_t value = expect_integer(reader);
    return (struct operand){OPERAND_CONSTANT, .offset = (int64_t)(is_negative ? -value : value)};
}

/* Returns `name` without a selector such as .b0 or .h1, with which a video instruction reads or
 * writes a part of a register. */
static struct bytes remove_selector(struct bytes name)
{
    for (size_t size = 1; size + 2 < name.size; size++) {
        if (name.data[size] == '.' && (name.data[size + 1] == 'b' || name.data[size + 1] == 'h'))
            return (struct bytes){name.data, size};
    }
    return name;
}

struct operand parse_operand(struct reader *reader)
{
    bool is_negated = accept_token(reader, '!');
    struct operand operand = is_identifier(reader->token)
                                 ? resolve_name(reader->resolver, reader->scope,
                                                remove_selector(take_token(reader).text))
                                 : parse_literal(reader);
    operand.is_negated = is_negated;
    while (accept_token(reader, '+') || reader->token.kind == '-')
        operand.offset = (int64_t)(operand.offset + parse_signed_integer(reader));
    return operand;
}

/* Reads an operand, with everything that its brackets or braces enclose. */
static void parse_group(struct reader *reader, struct operand_list *list)
{
    size_t depth = 0;
    do {
        bool is_address = accept_token(reader, '[');
        depth += is_address + accept_token(reader, '{');
        if (list->count == MAX_OPERAND_COUNT)
            fail_syntax(reader);
        list->items[list->count] = parse_operand(reader);
        list->items[list->count++].is_address = is_address;
        while (depth > 0 && (accept_token(reader, '}') || accept_token(reader, ']')))
            depth--;
    } while (accept_token(reader, '|') || (depth > 0 && accept_token(reader, ',')));
    if (depth != 0)
        fail_syntax(reader);
}

void parse_operands(struct reader *reader, struct operand_list *list)
{
    list->count = list->first_group_size = 0;
    if (accept_token(reader, ';'))
        return;
    parse_group(reader, list);
    list->first_group_size = list->count;
    while (accept_token(reader, ','))
        parse_group(reader, list);
    expect_token(reader, ';');
}
