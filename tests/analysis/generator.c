#include "generator.h"

#include "../image/random.h"

constexpr unsigned MAX_NESTING = 3;

/* Leaves space for the statements that close every open construct. */
constexpr unsigned TARGET_LENGTH = 60;

struct generator {
    uint64_t *state;
    struct program *program;
    unsigned defined[REGISTER_COUNT]; /* the integer registers that every path has written */
    unsigned defined_count;
    unsigned store_count;
};

static unsigned choose_below(struct generator *generator, unsigned limit)
{
    return generate_random(generator->state) % limit;
}

int64_t generate_scalar(uint64_t *state)
{
    static const int64_t centers[] = {0, 0, 0, 8, 8, 20, 20, 100, 1000, 65536, INT32_MAX, 1 << 30};
    int64_t center = centers[generate_random(state) % (sizeof centers / sizeof *centers)];
    return (int32_t)(center + (int64_t)(generate_random(state) % 13) - 4);
}

static struct value make_immediate(int64_t immediate)
{
    return (struct value){.immediate = immediate};
}

static struct value make_register(unsigned number)
{
    return (struct value){.number = number};
}

static struct statement *emit_statement(struct generator *generator, struct statement statement)
{
    struct statement *slot = &generator->program->statements[generator->program->length++];
    *slot = statement;
    return slot;
}

static struct value emit_result(struct generator *generator, struct statement statement,
                                unsigned result_width)
{
    statement.destination = generator->program->register_count++;
    generator->program->widths[statement.destination] = result_width;
    emit_statement(generator, statement);
    return make_register(statement.destination);
}

static unsigned get_width(const struct generator *generator, struct value value)
{
    return generator->program->widths[value.number];
}

static struct value emit_typed(struct generator *generator, enum opcode opcode, bool is_signed,
                               struct value first, struct value second)
{
    unsigned width = get_width(generator, first);
    unsigned result_width = opcode >= LESS ? 1 : opcode == MULTIPLY_WIDE ? 2 * width : width;
    return emit_result(generator,
                       (struct statement){opcode, width, is_signed, .sources = {first, second}},
                       result_width);
}

static struct value emit_binary(struct generator *generator, enum opcode opcode, struct value first,
                                struct value second)
{
    return emit_typed(generator, opcode, choose_below(generator, 2), first, second);
}

static void emit_assignment(struct generator *generator, struct value destination,
                            struct value source, unsigned guard)
{
    emit_statement(generator,
                   (struct statement){MOVE, get_width(generator, destination), .guard = guard,
                                      .destination = destination.number, .sources = {source}});
}

static struct value convert_value(struct generator *generator, struct value value, unsigned width)
{
    if (get_width(generator, value) == width)
        return value;
    return emit_result(generator,
                       (struct statement){CONVERT, get_width(generator, value),
                                          choose_below(generator, 2), .sources = {value}},
                       width);
}

static struct value define_value(struct generator *generator, struct value value)
{
    generator->defined[generator->defined_count++] = value.number;
    return value;
}

/* Favors the latest values. */
static struct value choose_register(struct generator *generator)
{
    unsigned count = generator->defined_count;
    unsigned age = choose_below(generator, choose_below(generator, 3) ? 3 : count);
    return make_register(generator->defined[count - 1 - age]);
}

static struct value choose_scalar(struct generator *generator, unsigned width)
{
    return convert_value(
        generator, make_register(REGISTER_SCALARS + choose_below(generator, SCALAR_COUNT)), width);
}

static struct value choose_operand(struct generator *generator, unsigned width)
{
    static const int64_t masks[] = {1, 3, 4, 7, 32, 255, -4, -32, 0x7ffffffc, 12, 0x55555556};
    switch (choose_below(generator, 5)) {
    case 0:
        return make_immediate(masks[choose_below(generator, sizeof masks / sizeof *masks)]);
    case 1:
        return make_immediate(generate_scalar(generator->state));
    case 2:
        return choose_scalar(generator, width);
    default:
        return convert_value(generator, choose_register(generator), width);
    }
}

static struct value emit_comparison(struct generator *generator, struct value first)
{
    struct value second = choose_operand(generator, get_width(generator, first));
    return emit_binary(generator, LESS + choose_below(generator, 6), first, second);
}

static struct value emit_predicate(struct generator *generator)
{
    struct value predicate = emit_comparison(generator, choose_register(generator));
    if (choose_below(generator, 4) != 0)
        return predicate;
    struct value other = emit_comparison(generator, choose_register(generator));
    return emit_binary(generator, AND + choose_below(generator, 3), predicate, other);
}

static struct value emit_expression(struct generator *generator)
{
    struct value first = choose_register(generator);
    unsigned width = get_width(generator, first);
    enum opcode opcode = choose_below(generator, 3) ? choose_below(generator, SELECT + 1)
                                                    : choose_below(generator, 3);
    if (opcode == CONVERT || (opcode == MULTIPLY_WIDE && width == 64))
        return convert_value(generator, first, 16 << choose_below(generator, 3));
    if (opcode == MOVE)
        return emit_result(generator, (struct statement){LOAD, .width = 32}, 32);
    if (opcode == SHIFT_LEFT || opcode == SHIFT_RIGHT)
        return emit_binary(generator, opcode, first,
                           choose_below(generator, 4)
                               ? make_immediate(choose_below(generator, 2)
                                                    ? choose_below(generator, 6)
                                                    : width - 1)
                               : choose_operand(generator, 32));
    struct value second = choose_operand(generator, width);
    if (opcode != SELECT)
        return emit_binary(generator, opcode, first, second);
    struct value predicate = emit_predicate(generator);
    return emit_result(
        generator, (struct statement){SELECT, width, .sources = {first, second, predicate}}, width);
}

static void emit_store(struct generator *generator, struct value index)
{
    unsigned pointer = generator->store_count++ % POINTER_COUNT;
    struct value offset = convert_value(generator, index, 64);
    offset =
        emit_binary(generator, SHIFT_LEFT, offset, make_immediate(1 + choose_below(generator, 2)));
    struct value address =
        emit_binary(generator, ADD, make_register(REGISTER_POINTERS + pointer), offset);
    emit_statement(generator, (struct statement){STORE, .sources = {address}, .target = pointer});
}

static struct statement *emit_branch(struct generator *generator, struct value predicate,
                                     unsigned target)
{
    return emit_statement(generator,
                          (struct statement){BRANCH, .guard = predicate.number, .target = target});
}

static struct value copy_value(struct generator *generator, struct value value)
{
    return emit_binary(generator, MOVE, value, value);
}

static void emit_block(struct generator *generator, unsigned depth);

static void emit_conditional(struct generator *generator, unsigned depth)
{
    struct value merged = copy_value(generator, choose_register(generator));
    struct statement *branch = emit_branch(generator, emit_predicate(generator), 0);
    unsigned defined_count = generator->defined_count;
    emit_block(generator, depth + 1);
    emit_assignment(generator, merged, choose_operand(generator, get_width(generator, merged)), 0);
    generator->defined_count = defined_count;
    branch->target = generator->program->length;
    define_value(generator, merged);
}

static struct value choose_step(struct generator *generator, unsigned width)
{
    static const int64_t steps[] = {1, 1, -1, 2, 4, -4, 3, 256, 1 << 30};
    if (choose_below(generator, 3) == 0)
        return choose_below(generator, 2)
                   ? choose_operand(generator, width)
                   : convert_value(generator, make_register(REGISTER_BLOCK_SIZE), width);
    return make_immediate(steps[choose_below(generator, sizeof steps / sizeof *steps)]);
}

/* The test is at the end of the loop, and optionally before it too. */
static void emit_loop(struct generator *generator, unsigned depth)
{
    struct value index = copy_value(generator, choose_register(generator));
    unsigned width = get_width(generator, index);
    struct value step = choose_step(generator, width), limit = choose_operand(generator, width);
    enum opcode test = choose_below(generator, 2) ? LESS : LESS + choose_below(generator, 6);
    bool is_signed = choose_below(generator, 2);
    struct statement *skip = nullptr;
    if (choose_below(generator, 3) != 0) {
        struct value enters = emit_typed(generator, test, is_signed, index, limit);
        skip = emit_branch(generator, emit_binary(generator, NOT, enters, enters), 0);
    }
    unsigned header = generator->program->length, defined_count = generator->defined_count;
    emit_store(generator, define_value(generator, index));
    emit_block(generator, depth + 1);
    struct value next = choose_below(generator, 6)
                            ? emit_binary(generator, ADD, index, step)
                            : convert_value(generator, emit_expression(generator), width);
    emit_assignment(generator, index, next,
                    choose_below(generator, 8) ? 0 : emit_predicate(generator).number);
    emit_branch(generator, emit_typed(generator, test, is_signed, index, limit), header);
    generator->defined_count = defined_count + 1;
    if (skip)
        skip->target = generator->program->length;
}

/* Sometimes returns another value than `expected`, to give a near miss of a known shape. */
static struct value perturb_constant(struct generator *generator, int64_t expected)
{
    return make_immediate(expected +
                          (choose_below(generator, 16) ? 0 : (int)choose_below(generator, 5) - 2));
}

/* Returns the index of the last iteration, as one of two compilers computes it. */
static struct value emit_last_iteration(struct generator *generator, struct value first,
                                        struct value end, struct value stride)
{
    if (choose_below(generator, 3) != 0) {
        struct value distance = emit_binary(generator, SUBTRACT, end, first);
        distance = emit_binary(generator, ADD, distance, perturb_constant(generator, -1));
        if (stride.number != 0)
            return emit_typed(generator, DIVIDE, false, distance, stride);
        return emit_typed(generator, SHIFT_RIGHT, false, distance,
                          make_immediate(__builtin_ctzll(stride.immediate)));
    }
    struct value next = emit_binary(generator, ADD, first, stride);
    struct value is_less =
        emit_typed(generator, choose_below(generator, 8) ? LESS : LESS_EQUAL, true, next, end);
    struct value one = emit_result(
        generator,
        (struct statement){SELECT, 32, .sources = {make_immediate(1), make_immediate(0), is_less}},
        32);
    struct value distance =
        emit_binary(generator, SUBTRACT, emit_typed(generator, MAXIMUM, true, end, next), next);
    distance = emit_binary(generator, SUBTRACT, distance, one);
    return emit_binary(generator, ADD, emit_typed(generator, DIVIDE, false, distance, stride), one);
}

/* A remainder loop, then a main loop of four iterations at a time. */
static void emit_unrolled_loop(struct generator *generator)
{
    struct value index =
        copy_value(generator, convert_value(generator, choose_register(generator), 32));
    struct value end = choose_scalar(generator, 32);
    struct value stride = choose_below(generator, 2)
                              ? make_immediate(1 << choose_below(generator, 3))
                          : choose_below(generator, 2) ? choose_scalar(generator, 32)
                                                       : make_register(REGISTER_BLOCK_SIZE);
    struct value is_empty =
        emit_typed(generator, choose_below(generator, 8) ? GREATER_EQUAL : EQUAL, true, index, end);
    struct statement *skip_all = emit_branch(generator, is_empty, 0);
    struct value last = emit_last_iteration(generator, index, end, stride);
    struct value count = emit_binary(generator, ADD, last, perturb_constant(generator, 1));
    count = emit_binary(generator, AND, count, make_immediate(3));
    struct statement *skip_remainder = emit_branch(
        generator, emit_binary(generator, EQUAL, count, perturb_constant(generator, 0)), 0);
    unsigned header = generator->program->length;
    emit_store(generator, index);
    emit_assignment(generator, index, emit_binary(generator, ADD, index, stride), 0);
    emit_assignment(generator, count,
                    emit_binary(generator, ADD, count, perturb_constant(generator, -1)), 0);
    emit_branch(generator, emit_binary(generator, NOT_EQUAL, count, perturb_constant(generator, 0)),
                header);
    skip_remainder->target = generator->program->length;
    struct statement *skip_main = emit_branch(
        generator, emit_typed(generator, LESS, false, last, perturb_constant(generator, 3)), 0);
    header = generator->program->length;
    for (int repeat = 0; repeat < 4; repeat++) {
        if (repeat == 3)
            emit_store(generator, index);
        emit_assignment(generator, index, emit_binary(generator, ADD, index, stride), 0);
    }
    emit_branch(generator, emit_binary(generator, LESS, index, end), header);
    skip_all->target = skip_main->target = generator->program->length;
}

static void emit_block(struct generator *generator, unsigned depth)
{
    for (unsigned count = 1 + choose_below(generator, depth == 0 ? 8 : 4);
         count > 0 && generator->program->length < TARGET_LENGTH; count--) {
        unsigned choice = choose_below(generator, depth < MAX_NESTING ? 16 : 10);
        if (choice < 8)
            define_value(generator, emit_expression(generator));
        else if (choice < 10)
            emit_store(generator, choose_register(generator));
        else if (choice < 13)
            emit_conditional(generator, depth);
        else if (choice < 15)
            emit_loop(generator, depth);
        else
            emit_unrolled_loop(generator);
    }
    emit_store(generator, choose_register(generator));
}

void generate_program(uint64_t *state, struct program *program)
{
    struct generator generator = {.state = state, .program = program};
    program->length = 0;
    program->register_count = FIRST_FREE_REGISTER;
    for (unsigned number = FIRST_FREE_REGISTER; number-- > REGISTER_THREAD;) {
        program->widths[number] = number < REGISTER_POINTERS ? 32 : 64;
        if (number < REGISTER_POINTERS)
            define_value(&generator, make_register(number));
    }
    struct value start = emit_binary(&generator, MULTIPLY, make_register(REGISTER_BLOCK),
                                     make_register(REGISTER_BLOCK_SIZE));
    define_value(&generator, emit_binary(&generator, ADD, start, make_register(REGISTER_THREAD)));
    emit_block(&generator, 0);
}
