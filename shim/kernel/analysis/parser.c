#include "parser.h"

#include "mnemonic.h"
#include "summary.h"
#include "syntax.h"

constexpr size_t MAX_INSTRUCTION_COUNT = 65'536;
constexpr uint64_t MAX_ARGUMENT_SIZE = 32'768;
constexpr unsigned MAX_BLOCK_SIZE = 1024;

/* A function whose text is being read. */
struct frame {
    struct frame *caller;
    const struct ptx_function *function;
    struct reader reader;
    struct label *return_label;
};

struct parser {
    struct workspace *workspace;
    struct code *code;
    struct name_resolver resolver;
    struct frame *frame;
    struct label *exit_label;
    struct map mnemonics;
    struct map branch_tables;
    struct operand carry;
    struct operand_list operands;
};

struct guard {
    uint32_t predicate;
    bool is_negated;
};

struct branch_table {
    VECTOR(const struct label *) targets;
};

static const struct mnemonic branch_mnemonic = {.operation = OP_BRANCH};
static const struct mnemonic no_effect_mnemonic = {.operation = OP_NO_EFFECT};

static struct instruction *emit_instruction(struct parser *parser, const struct mnemonic *mnemonic,
                                            struct guard guard)
{
    if (parser->code->instructions.count == MAX_INSTRUCTION_COUNT)
        fail_analysis(parser->workspace, "the kernel has too many instructions");
    struct instruction *instruction = APPEND(parser->workspace, parser->code->instructions);
    *instruction = (struct instruction){mnemonic, .guard = guard.predicate,
                                        .is_guard_negated = guard.is_negated};
    return instruction;
}

static void emit_branch(struct parser *parser, struct guard guard, const struct label *target)
{
    emit_instruction(parser, &branch_mnemonic, guard)->target = target;
}

static void set_operands(struct parser *parser, struct instruction *instruction,
                         const struct operand *operands, size_t count, size_t destination_count)
{
    bool writes_carry = instruction->mnemonic->modifiers & MODIFIER_WRITES_CARRY;
    bool reads_carry = instruction->mnemonic->modifiers & MODIFIER_READS_CARRY;
    instruction->destination_count = writes_carry + destination_count;
    instruction->operand_count = writes_carry + count + reads_carry;
    instruction->operands = ALLOCATE(parser->workspace, struct operand, instruction->operand_count);
    memcpy(instruction->operands + writes_carry, operands, count * sizeof *operands);
    if (writes_carry)
        instruction->operands[0] = parser->carry;
    if (reads_carry)
        instruction->operands[instruction->operand_count - 1] = parser->carry;
}

static void parse_plain_instruction(struct parser *parser, const struct mnemonic *mnemonic,
                                    struct guard guard)
{
    struct operand_list *list = &parser->operands;
    parse_operands(&parser->frame->reader, list);
    bool has_destination = mnemonic->operation != OP_NO_EFFECT && mnemonic->operation != OP_FENCE &&
                           list->count != 0 && !list->items[0].is_address;
    for (size_t index = 0; index < list->count; index++) {
        if (list->items[index].kind == OPERAND_OBJECT && !list->items[index].is_address)
            parser->code->objects.items[list->items[index].index]->is_address_taken = true;
    }
    set_operands(parser, emit_instruction(parser, mnemonic, guard), list->items, list->count,
                 has_destination ? list->first_group_size : 0);
}

/* Emits a comparison and a branch for each target. */
static void parse_indexed_branch(struct parser *parser, struct guard guard)
{
    static const struct mnemonic comparison = {OP_COMPARE, .types = {{TYPE_UNSIGNED, 32}},
                                               .modifiers = MODIFIER_EQUAL};
    struct reader *reader = &parser->frame->reader;
    struct operand selector = parse_operand(reader);
    expect_token(reader, ',');
    const struct branch_table *table = map_find(parser->workspace, &parser->branch_tables,
                                                reader->scope, expect_identifier(reader));
    if (!table || guard.predicate != 0)
        fail_syntax(reader);
    expect_token(reader, ';');
    for (size_t index = 0; index + 1 < table->targets.count; index++) {
        uint32_t predicate = create_registers(&parser->resolver, 1, 1);
        struct operand operands[] = {{OPERAND_REGISTER, .index = predicate},
                                     selector,
                                     {OPERAND_CONSTANT, .offset = (int64_t)index}};
        set_operands(parser, emit_instruction(parser, &comparison, guard), operands, 3, 1);
        emit_branch(parser, (struct guard){.predicate = predicate}, table->targets.items[index]);
    }
    emit_branch(parser, guard, table->targets.items[table->targets.count - 1]);
}

static void open_scope(struct reader *reader)
{
    struct scope *scope = ALLOCATE(reader->resolver->workspace, struct scope, 1);
    scope->parent = reader->scope;
    reader->scope = scope;
}

static struct reader *push_frame(struct parser *parser, const struct ptx_function *function)
{
    for (const struct frame *frame = parser->frame; frame; frame = frame->caller) {
        charge_work(parser->workspace, 1);
        if (frame->function == function)
            fail_with_name(parser->workspace, "recursion in", function->name);
    }
    charge_work(parser->workspace, function->text.size / 2);
    struct frame *frame = ALLOCATE(parser->workspace, struct frame, 1);
    *frame = (struct frame){
        .caller = parser->frame,
        .function = function,
        .reader = {&parser->resolver,
                   .lexer = {function->text.data, function->text.data + function->text.size}},
        .return_label = ALLOCATE(parser->workspace, struct label, 1),
    };
    parser->frame = frame;
    open_scope(&frame->reader);
    take_token(&frame->reader);
    return &frame->reader;
}

/* Returns the product of the numbers after a directive, or MAX_BLOCK_SIZE if that is less. */
static unsigned parse_block_size(struct reader *reader)
{
    uint64_t product = 1;
    do {
        uint64_t size = expect_integer(reader);
        product = size == 0 || size > MAX_BLOCK_SIZE / product ? MAX_BLOCK_SIZE : product * size;
    } while (accept_token(reader, ','));
    return product;
}

/* Reads the directives between a function's parameters and its body, and the opening brace. */
static void parse_function_directives(struct parser *parser, struct reader *reader)
{
    while (!accept_token(reader, '{')) {
        if (accept_text(reader, ".maxntid") || accept_text(reader, ".reqntid"))
            parser->code->max_block_size = parse_block_size(reader);
        else if (accept_text(reader, ".minnctapersm") || accept_text(reader, ".maxnctapersm") ||
                 accept_text(reader, ".maxnreg") || accept_text(reader, ".maxclusterrank") ||
                 accept_text(reader, ".reqnctapercluster"))
            parse_block_size(reader);
        else if (accept_text(reader, ".pragma"))
            skip_statement(reader);
        else if (!accept_text(reader, ".noreturn") && !accept_text(reader, ".explicitcluster"))
            fail_syntax(reader);
    }
}

/* Advances to the next element of an optional list in parentheses. Returns false at its end. */
static bool continue_list(struct reader *reader, size_t element_count)
{
    if (element_count == 0)
        return accept_token(reader, '(') && !accept_token(reader, ')');
    if (accept_token(reader, ','))
        return true;
    expect_token(reader, ')');
    return false;
}

static struct variable parse_parameter(struct reader *reader)
{
    if (!accept_text(reader, ".param"))
        fail_syntax(reader);
    return parse_variable(reader);
}

static struct object *declare_object(struct reader *reader, enum variable_kind kind,
                                     struct bytes name)
{
    struct object *object = create_object(reader->resolver, kind, name);
    declare_name(reader->resolver, reader->scope, name, 0,
                 (struct operand){OPERAND_OBJECT, .index = object->index});
    return object;
}

static void parse_kernel_parameters(struct parser *parser, struct reader *reader)
{
    for (size_t count = 0; continue_list(reader, count); count++) {
        struct variable variable = parse_parameter(reader);
        uint64_t offset = parser->code->argument_size;
        /* Where a parameter with a larger alignment starts depends on the architecture. */
        if (variable.alignment > 16 || __builtin_popcountll(variable.alignment) != 1)
            fail_with_name(parser->workspace, "unsupported alignment of", variable.name);
        offset = (offset + variable.alignment - 1) & -variable.alignment;
        if (offset + variable.size > MAX_ARGUMENT_SIZE)
            fail_analysis(parser->workspace, "the kernel's parameters are too large");
        struct object *object = declare_object(reader, VARIABLE_LOCAL, variable.name);
        object->kind = OBJECT_ARGUMENT;
        object->offset = offset;
        object->size = variable.size;
        parser->code->argument_size = offset + variable.size;
    }
}

/* Reads a list of a call and the matching list of the callee. A parameter becomes another name of
 * the caller's variable. */
static void bind_parameters(struct reader *caller, struct reader *callee)
{
    for (size_t count = 0;; count++) {
        bool has_argument = continue_list(caller, count);
        if (has_argument != continue_list(callee, count))
            fail_syntax(caller);
        if (!has_argument)
            return;
        struct operand argument = parse_operand(caller);
        if (argument.kind != OPERAND_OBJECT ||
            caller->resolver->code->objects.items[argument.index]->kind != OBJECT_PRIVATE)
            fail_syntax(caller);
        declare_name(callee->resolver, callee->scope, parse_parameter(callee).name, 0, argument);
    }
}

static void inline_function(struct parser *parser, const struct ptx_function *function,
                            struct guard guard)
{
    struct reader *caller = &parser->frame->reader;
    struct reader *callee = push_frame(parser, function);
    bind_parameters(caller, callee);
    accept_token(caller, ',');
    expect_identifier(caller);
    expect_identifier(callee);
    accept_token(caller, ',');
    bind_parameters(caller, callee);
    expect_token(caller, ';');
    parse_function_directives(parser, callee);
    if (guard.predicate != 0)
        emit_branch(parser, (struct guard){guard.predicate, !guard.is_negated},
                    parser->frame->return_label);
}

static bool is_device_launch_function(struct bytes name)
{
    static const char *const names[] = {
        "cudaLaunchDevice",
        "cudaLaunchDeviceV2",
        "cudaGetParameterBuffer",
        "cudaGetParameterBufferV2",
        "__cudaCDP2LaunchDevice",
        "__cudaCDP2LaunchDeviceV2",
        "__cudaCDP2GetParameterBuffer",
        "__cudaCDP2GetParameterBufferV2",
        "cudaLaunchDeviceV2_ptsz",
        "__cudaCDP2LaunchDeviceV2_ptsz",
    };
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        if (equals_string(name, names[index]))
            return true;
    }
    return false;
}

/* No store defines the result of such a call, so that is an unknown value. */
static void call_external_function(struct parser *parser, struct bytes name, struct guard guard)
{
    if (equals_string(name, "vprintf")) {
        parser->code->flags |= SUMMARY_PRINTS;
    } else if (equals_string(name, "__assertfail")) {
        parser->code->flags |= SUMMARY_MAY_TRAP;
        emit_branch(parser, guard, parser->exit_label);
    } else if (is_device_launch_function(name)) {
        parser->code->flags |= SUMMARY_LAUNCHES_KERNELS | SUMMARY_LOADS_POINTER | SUMMARY_MAY_SPIN;
    } else {
        fail_with_name(parser->workspace, "call to the external function", name);
    }
    skip_statement(&parser->frame->reader);
}

/* `reader` is a copy, after the mnemonic. */
static struct bytes peek_callee_name(struct reader reader)
{
    for (size_t count = 0; continue_list(&reader, count); count++)
        expect_identifier(&reader);
    accept_token(&reader, ',');
    return expect_identifier(&reader);
}

static void parse_call(struct parser *parser, struct guard guard)
{
    const struct ptx_index *index = parser->resolver.index;
    struct reader *reader = &parser->frame->reader;
    struct bytes name = peek_callee_name(*reader);
    const unsigned *number = name_table_find(&index->functions_by_name, name);
    if (!number || resolve_name(reader->resolver, reader->scope, name).kind != OPERAND_UNKNOWN)
        fail_with_name(parser->workspace, "indirect call in", parser->frame->function->name);
    const struct ptx_function *function = &index->functions[*number];
    if (function->alias_target != 0)
        function = &index->functions[function->alias_target];
    if (function->text.size == 0 || function->is_kernel)
        call_external_function(parser, function->name, guard);
    else
        inline_function(parser, function, guard);
}

static const struct mnemonic *find_mnemonic(struct parser *parser, struct bytes text)
{
    struct mnemonic *mnemonic =
        map_insert(parser->workspace, &parser->mnemonics, nullptr, text, sizeof *mnemonic);
    if (mnemonic->vector_length != 0)
        return mnemonic;
    charge_work(parser->workspace, 100 * text.size);
    if (!decode_mnemonic(text, mnemonic))
        fail_with_name(parser->workspace, "unsupported instruction", text);
    parser->code->flags |= mnemonic->flags;
    return mnemonic;
}

static void parse_instruction(struct parser *parser, struct bytes text, struct guard guard)
{
    struct reader *reader = &parser->frame->reader;
    const struct mnemonic *mnemonic = find_mnemonic(parser, text);
    switch (mnemonic->operation) {
    case OP_BRANCH:
        emit_branch(parser, guard,
                    reference_label(reader->resolver, reader->scope, expect_identifier(reader)));
        expect_token(reader, ';');
        break;
    case OP_RETURN:
    case OP_EXIT:
        emit_branch(parser, guard,
                    mnemonic->operation == OP_EXIT ? parser->exit_label
                                                   : parser->frame->return_label);
        expect_token(reader, ';');
        break;
    case OP_INDEXED_BRANCH:
        parse_indexed_branch(parser, guard);
        break;
    case OP_CALL:
        parse_call(parser, guard);
        break;
    default:
        parse_plain_instruction(parser, mnemonic, guard);
    }
}

/* Starts after the colon. */
static void parse_label(struct parser *parser, struct reader *reader, struct bytes name)
{
    if (accept_text(reader, ".callprototype") || accept_text(reader, ".calltargets")) {
        skip_statement(reader);
    } else if (accept_text(reader, ".branchtargets")) {
        struct branch_table *table = map_insert(parser->workspace, &parser->branch_tables,
                                                reader->scope, name, sizeof *table);
        do {
            const struct label *target =
                reference_label(reader->resolver, reader->scope, expect_identifier(reader));
            *APPEND(parser->workspace, table->targets) = target;
        } while (accept_token(reader, ','));
        expect_token(reader, ';');
    } else {
        define_label(reader->resolver, reader->scope, name);
    }
}

/* Starts after .loc, which has no semicolon. */
static void skip_source_location(struct reader *reader)
{
    do {
        if (accept_text(reader, "function_name")) {
            take_token(reader);
            if (accept_token(reader, '+'))
                expect_integer(reader);
            continue;
        }
        accept_text(reader, "inlined_at");
        for (int count = 0; count < 3; count++)
            expect_integer(reader);
    } while (accept_token(reader, ','));
}

static void parse_directive(struct reader *reader)
{
    enum variable_kind kind = equals_string(reader->token.text, ".param")
                                  ? VARIABLE_LOCAL
                                  : get_variable_kind(reader->token.text);
    if (accept_text(reader, ".loc")) {
        skip_source_location(reader);
    } else if (accept_text(reader, ".reg")) {
        parse_registers(reader);
    } else if (accept_text(reader, ".pragma")) {
        skip_statement(reader);
    } else if (kind == VARIABLE_LOCAL || kind == VARIABLE_SHARED) {
        take_token(reader);
        declare_object(reader, kind, parse_variable(reader).name);
        expect_token(reader, ';');
    } else {
        fail_syntax(reader);
    }
}

static void close_scope(struct parser *parser)
{
    struct frame *frame = parser->frame;
    frame->reader.scope = frame->reader.scope->parent;
    if (frame->reader.scope)
        return;
    frame->return_label->instruction_index = parser->code->instructions.count;
    parser->frame = frame->caller;
}

static void parse_statement(struct parser *parser)
{
    struct reader *reader = &parser->frame->reader;
    if (reader->token.kind == TOKEN_DIRECTIVE) {
        parse_directive(reader);
    } else if (accept_token(reader, '{')) {
        open_scope(reader);
    } else if (accept_token(reader, '}')) {
        close_scope(parser);
    } else if (accept_token(reader, '@')) {
        struct operand predicate = parse_operand(reader);
        if (predicate.kind != OPERAND_REGISTER)
            fail_syntax(reader);
        parse_instruction(parser, expect_identifier(reader),
                          (struct guard){predicate.index, predicate.is_negated});
    } else if (!accept_token(reader, ';')) {
        struct bytes word = expect_identifier(reader);
        if (accept_token(reader, ':'))
            parse_label(parser, reader, word);
        else
            parse_instruction(parser, word, (struct guard){});
    }
}

static const struct ptx_function *find_kernel(struct workspace *workspace,
                                              const struct ptx_index *index, const char *symbol)
{
    struct bytes name = {(const unsigned char *)symbol, strlen(symbol)};
    const unsigned *number = name_table_find(&index->functions_by_name, name);
    if (!number || !index->functions[*number].is_kernel || index->functions[*number].text.size == 0)
        fail_with_name(workspace, "the PTX has no kernel", name);
    if (!index->has_64_bit_addresses)
        fail_analysis(workspace, "the PTX does not have 64-bit addresses");
    if (index->has_duplicates)
        fail_analysis(workspace, "the PTX defines a name twice");
    return &index->functions[*number];
}

static struct parser *create_parser(struct workspace *workspace, const struct ptx_index *index)
{
    struct parser *parser = ALLOCATE(workspace, struct parser, 1);
    parser->workspace = workspace;
    parser->code = ALLOCATE(workspace, struct code, 1);
    parser->code->max_block_size = MAX_BLOCK_SIZE;
    parser->resolver = (struct name_resolver){workspace, index, .code = parser->code};
    parser->exit_label = ALLOCATE(workspace, struct label, 1);
    create_registers(&parser->resolver, 1, 1);
    parser->carry =
        (struct operand){OPERAND_REGISTER, .index = create_registers(&parser->resolver, 1, 1)};
    return parser;
}

struct code *parse_kernel(struct workspace *workspace, const struct ptx_index *index,
                          const char *symbol)
{
    struct parser *parser = create_parser(workspace, index);
    struct reader *reader = push_frame(parser, find_kernel(workspace, index, symbol));
    expect_identifier(reader);
    parse_kernel_parameters(parser, reader);
    parse_function_directives(parser, reader);
    emit_instruction(parser, &no_effect_mnemonic, (struct guard){});
    while (parser->frame)
        parse_statement(parser);
    parser->exit_label->instruction_index = parser->code->instructions.count;
    emit_instruction(parser, &no_effect_mnemonic, (struct guard){});
    resolve_labels(&parser->resolver);
    return parser->code;
}
