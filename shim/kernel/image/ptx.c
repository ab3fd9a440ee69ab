/* Traits come from single tokens, so an identifier that is spelled like an opcode can add a trait
 * but cannot hide one. */
#include "ptx.h"

#include "call_graph.h"
#include "lexer.h"
#include "traits.h"

struct ptx_reader {
    struct lexer lexer;
    struct ptx_index *index;
    struct call_graph graph; /* a function's node is its index in `index->functions` */
};

/* Returns the node of the function `name`, which it adds if needed, or 0 on failure. */
static uint32_t declare_function(struct ptx_reader *reader, struct bytes name)
{
    unsigned *node = name_table_insert(&reader->index->functions_by_name, name);
    if (!node || *node != 0)
        return node ? *node : 0;
    size_t index = reader->graph.node_count;
    struct ptx_function *functions = reserve_array(
        reader->index->functions, &reader->index->function_capacity, index + 1, sizeof *functions);
    if (!functions)
        return 0;
    reader->index->functions = functions;
    if (!call_graph_add_nodes(&reader->graph, 1))
        return 0;
    functions[index] = (struct ptx_function){.name = name};
    *node = index;
    return *node;
}

/* Each keyword here and in get_modifier_traits needs a pair in find_significant_byte. */
static unsigned get_word_traits(struct bytes word)
{
    if (equals_string(word, "%gridid") || equals_string(word, "%current_graph_exec"))
        return TRAIT_READS_GRID_ID;
    if (equals_string(word, "trap") || equals_string(word, "brkpt"))
        return TRAIT_MAY_TRAP;
    return equals_string(word, "tensormap") ? TRAIT_USES_TENSOR_MAP : 0;
}

static unsigned get_modifier_traits(struct bytes modifier)
{
    return equals_string(modifier, ".tensor") || equals_string(modifier, ".tensormap")
               ? TRAIT_USES_TENSOR_MAP
               : 0;
}

/* An operand that names no function is the register or the prototype of an indirect call. */
static bool add_call(struct ptx_reader *reader, uint32_t caller, struct bytes operand)
{
    const unsigned *callee = name_table_find(&reader->index->functions_by_name, operand);
    return call_graph_add_call(&reader->graph, caller, callee ? *callee : INDIRECT_CALL_NODE);
}

typedef unsigned char byte_vector [[gnu::vector_size(16)]];

/* Returns the index of the first of 16 bytes that matters to read_body outside a call, or 16. Such
 * a byte is punctuation, or starts a pair of letters of a keyword. Reads 17 bytes. */
static size_t find_significant_byte(const unsigned char *text)
{
    byte_vector first, second;
    memcpy(&first, text, sizeof first);
    memcpy(&second, text + 1, sizeof second);
    byte_vector matches =
        (byte_vector)((first == 0) | (first == '{') | (first == '}') | (first == '/') |
                      (first == '"') | (first == '#') |
                      ((first == 'a') & (second == 'p')) | /* trap, %current_graph_exec */
                      ((first == 'k') & (second == 'p')) | /* brkpt */
                      ((first == 'l') & (second == 'l')) | /* call */
                      ((first == 'd') & (second == 'i')) | /* %gridid */
                      ((first == 's') & (second == 'o'))); /* tensor, tensormap */
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    return halves[0]   ? __builtin_ctzll(halves[0]) / 8
           : halves[1] ? 8 + __builtin_ctzll(halves[1]) / 8
                       : 16;
}

/* Advances to the start of the next token that has a significant byte, or of an earlier one. */
static void skip_insignificant_tokens(struct lexer *lexer)
{
    const unsigned char *cursor = lexer->cursor;
    for (size_t count = sizeof(byte_vector);
         count == sizeof(byte_vector) && (size_t)(lexer->end - cursor) > sizeof(byte_vector);
         cursor += count)
        count = find_significant_byte(cursor);
    while (cursor > lexer->cursor && is_word_character(cursor[-1]))
        cursor--;
    if (cursor > lexer->cursor && (cursor[-1] == '.' || cursor[-1] == '%'))
        cursor--;
    lexer->cursor = cursor;
}

/* Starts after the opening brace. */
static bool read_body(struct ptx_reader *reader, uint32_t node)
{
    struct lexer lexer = reader->lexer;
    unsigned traits = 0;
    bool is_in_call = false;
    bool is_in_parentheses = false;
    for (size_t depth = 1; depth > 0;) {
        if (!is_in_call) {
            is_in_parentheses = false;
            skip_insignificant_tokens(&lexer);
        }
        struct token token = read_token(&lexer);
        switch (token.kind) {
        case TOKEN_WORD:
            traits |= get_word_traits(token.text);
            if (is_in_call && !is_in_parentheses && !add_call(reader, node, token.text))
                return false;
            is_in_call |= equals_string(token.text, "call");
            break;
        case TOKEN_DIRECTIVE:
            traits |= get_modifier_traits(token.text);
            break;
        case '(':
        case ')':
            is_in_parentheses = token.kind == '(';
            break;
        case ';':
            is_in_call = false;
            break;
        case '{':
            depth++;
            break;
        case '}':
            depth--;
            break;
        default:
            if (is_last_token(token))
                return false;
        }
    }
    reader->lexer = lexer;
    reader->graph.nodes[node].traits |= traits;
    reader->index->functions[node].is_defined = true;
    return true;
}

/* Returns the next word outside parentheses, which enclose attributes and return values. The
 * result is empty if there is none. */
static struct bytes read_function_name(struct lexer *lexer)
{
    for (long depth = 0;;) {
        struct token token = read_token(lexer);
        if (is_last_token(token) || (token.kind == TOKEN_WORD && depth == 0))
            return token.text;
        depth += (token.kind == '(') - (token.kind == ')');
    }
}

/* Starts after the opening brace. `start` is the position after .entry or .func. */
static bool read_definition(struct ptx_reader *reader, uint32_t node, const unsigned char *start)
{
    struct ptx_function *function = &reader->index->functions[node];
    reader->index->has_duplicates |= function->is_defined;
    if (!read_body(reader, node))
        return false;
    function->text = (struct bytes){start, reader->lexer.cursor - start};
    return true;
}

/* Starts after .entry or .func, and reads a declaration or a definition. */
static bool read_function(struct ptx_reader *reader, bool is_kernel)
{
    const unsigned char *start = reader->lexer.cursor;
    uint32_t node = declare_function(reader, read_function_name(&reader->lexer));
    if (node == 0)
        return false;
    reader->index->functions[node].is_kernel = is_kernel;
    /* A .pragma before the body has a semicolon of its own. */
    for (bool is_in_pragma = false;;) {
        struct token token = read_token(&reader->lexer);
        if (is_last_token(token))
            return false;
        if (token.kind == '{')
            return read_definition(reader, node, start);
        if (token.kind == ';' && !is_in_pragma)
            return true;
        if (token.kind == ';' || token.kind == TOKEN_DIRECTIVE)
            is_in_pragma = equals_string(token.text, ".pragma");
        /* A body after a declaration without a semicolon belongs to the next function. */
        if (equals_string(token.text, ".func") || equals_string(token.text, ".entry")) {
            reader->lexer.cursor = token.text.data;
            return true;
        }
    }
}

/* Starts after .alias, which defines its first operand as another name of its second. */
static bool read_alias(struct ptx_reader *reader)
{
    uint32_t alias = declare_function(reader, read_function_name(&reader->lexer));
    uint32_t target = declare_function(reader, read_function_name(&reader->lexer));
    if (alias == 0 || target == 0)
        return false;
    reader->index->has_duplicates |= reader->index->functions[alias].is_defined;
    reader->index->functions[alias].is_defined = true;
    reader->index->functions[alias].alias_target = target;
    return call_graph_add_call(&reader->graph, alias, target);
}

enum variable_kind get_variable_kind(struct bytes directive)
{
    return equals_string(directive, ".global")   ? VARIABLE_GLOBAL
           : equals_string(directive, ".const")  ? VARIABLE_CONSTANT
           : equals_string(directive, ".shared") ? VARIABLE_SHARED
           : equals_string(directive, ".local")  ? VARIABLE_LOCAL
                                                 : VARIABLE_NONE;
}

/* Starts after the state space of a declaration, and reads up to its first name. */
static bool read_variable(struct ptx_reader *reader, enum variable_kind kind)
{
    struct lexer lexer = reader->lexer;
    for (;;) {
        struct token token = read_token(&lexer);
        if (is_last_token(token) || token.kind == ';')
            return true;
        if (equals_string(token.text, ".managed"))
            kind = VARIABLE_MANAGED;
        if (is_identifier(token)) {
            unsigned *value = name_table_insert(&reader->index->variables, token.text);
            if (!value)
                return false;
            reader->index->has_duplicates |= *value != VARIABLE_NONE && *value != kind;
            *value = kind;
            return true;
        }
        if (token.kind == TOKEN_DIRECTIVE && get_variable_kind(token.text) != VARIABLE_NONE)
            return true;
    }
}

static bool read_module(struct ptx_reader *reader)
{
    for (bool is_valid = true; is_valid;) {
        struct token token = read_token(&reader->lexer);
        if (is_last_token(token))
            return token.kind == TOKEN_END;
        if (equals_string(token.text, ".entry"))
            is_valid = read_function(reader, true);
        else if (equals_string(token.text, ".func"))
            is_valid = read_function(reader, false);
        else if (equals_string(token.text, ".alias"))
            is_valid = read_alias(reader);
        else if (equals_string(token.text, ".address_size"))
            reader->index->has_64_bit_addresses =
                equals_string(peek_token(&reader->lexer).text, "64");
        else if (token.kind == TOKEN_DIRECTIVE && get_variable_kind(token.text) != VARIABLE_NONE)
            is_valid = read_variable(reader, get_variable_kind(token.text));
    }
    return false;
}

static bool resolve_functions(struct ptx_reader *reader)
{
    for (uint32_t node = 1; node < reader->graph.node_count; node++) {
        const struct ptx_function *function = &reader->index->functions[node];
        if (!function->is_defined)
            reader->graph.nodes[node].traits = get_external_function_traits(function->name);
        if (!function->is_kernel && !call_graph_add_call(&reader->graph, INDIRECT_CALL_NODE, node))
            return false;
    }
    call_graph_propagate_traits(&reader->graph);
    return true;
}

static bool insert_kernels(const struct ptx_reader *reader, struct name_table *kernels)
{
    for (uint32_t node = 1; node < reader->graph.node_count; node++) {
        const struct ptx_function *function = &reader->index->functions[node];
        if (!function->is_kernel || !function->is_defined)
            continue;
        unsigned *traits = name_table_insert(kernels, function->name);
        if (!traits)
            return false;
        *traits |= reader->graph.nodes[node].traits;
    }
    return true;
}

bool ptx_has_header(struct bytes text)
{
    struct lexer lexer = {text.data, text.data + text.size};
    return equals_string(read_token(&lexer).text, ".version");
}

/* The caller clears `reader->graph` and `index` in either case. */
static bool read_text(struct ptx_reader *reader, struct bytes text, struct ptx_index *index)
{
    *reader = (struct ptx_reader){.lexer = {text.data, text.data + text.size}, .index = index};
    bool is_read =
        ptx_has_header(text) && call_graph_add_nodes(&reader->graph, 1) && read_module(reader);
    index->function_count = reader->graph.node_count;
    return is_read;
}

bool ptx_read_kernels(struct bytes text, struct name_table *kernels)
{
    struct ptx_reader reader;
    struct ptx_index index = {};
    bool is_read = read_text(&reader, text, &index) && resolve_functions(&reader) &&
                   insert_kernels(&reader, kernels);
    call_graph_clear(&reader.graph);
    ptx_clear_index(&index);
    return is_read;
}

bool ptx_read_index(struct bytes text, struct ptx_index *index)
{
    struct ptx_reader reader;
    bool is_read = read_text(&reader, text, index);
    call_graph_clear(&reader.graph);
    return is_read;
}

void ptx_clear_index(struct ptx_index *index)
{
    name_table_clear(&index->functions_by_name);
    name_table_clear(&index->variables);
    free(index->functions);
    *index = (struct ptx_index){};
}
