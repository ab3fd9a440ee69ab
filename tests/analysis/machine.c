#include "machine.h"

#include <inttypes.h>

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

static const struct {
    const char *name;
    unsigned source_count;
    char type; /* the letter of the type, or 0 if it tells the signedness */
} opcodes[] = {
    [ADD] = {"add", 2, 's'},         [SUBTRACT] = {"sub", 2, 's'},
    [MULTIPLY] = {"mul.lo", 2, 's'}, [MULTIPLY_HIGH] = {"mul.hi", 2, 0},
    [DIVIDE] = {"div", 2, 0},        [REMAINDER] = {"rem", 2, 0},
    [MINIMUM] = {"min", 2, 0},       [MAXIMUM] = {"max", 2, 0},
    [AND] = {"and", 2, 'b'},         [OR] = {"or", 2, 'b'},
    [XOR] = {"xor", 2, 'b'},         [SHIFT_LEFT] = {"shl", 2, 'b'},
    [SHIFT_RIGHT] = {"shr", 2, 0},   [MULTIPLY_WIDE] = {"mul.wide", 2, 0},
    [MOVE] = {"mov", 1, 'b'},        [NOT] = {"not", 1, 'b'},
    [NEGATE] = {"neg", 1, 's'},      [ABSOLUTE] = {"abs", 1, 's'},
    [CONVERT] = {"cvt", 1, 0},       [SELECT] = {"selp", 3, 'b'},
    [LESS] = {"setp.lt", 2, 0},      [LESS_EQUAL] = {"setp.le", 2, 0},
    [GREATER] = {"setp.gt", 2, 0},   [GREATER_EQUAL] = {"setp.ge", 2, 0},
    [EQUAL] = {"setp.eq", 2, 0},     [NOT_EQUAL] = {"setp.ne", 2, 0},
};

static void print_computation(FILE *stream, const struct program *program,
                              const struct statement *statement)
{
    int letter = (unsigned char)opcodes[statement->opcode].type;
    letter = letter != 0 ? letter : statement->is_signed ? 's' : 'u';
    fputs(opcodes[statement->opcode].name, stream);
    if (statement->opcode == CONVERT)
        fprintf(stream, ".%c%u", letter, program->widths[statement->destination]);
    if (statement->width == 1)
        fputs(".pred", stream);
    else
        fprintf(stream, ".%c%u", letter, statement->width);
    fprintf(stream, " %%r%u", statement->destination);
    for (unsigned index = 0; index < opcodes[statement->opcode].source_count; index++) {
        if (statement->sources[index].number != 0)
            fprintf(stream, ", %%r%u", statement->sources[index].number);
        else
            fprintf(stream, ", %" PRId64, statement->sources[index].immediate);
    }
}

static void print_prologue(FILE *stream, const struct program *program)
{
    static const char *const special_names[] = {"tid", "ctaid", "ntid", "nctaid"};
    fprintf(stream,
            ".version 8.0\n.target sm_75\n.address_size 64\n.shared .u32 data;\n"
            ".entry kernel(.param .align 8 .b8 arguments[%u])\n{\n",
            8 * POINTER_COUNT + 4 * SCALAR_COUNT);
    for (unsigned number = 1; number < program->register_count; number++) {
        if (program->widths[number] == 1)
            fprintf(stream, ".reg .pred %%r%u; ", number);
        else
            fprintf(stream, ".reg .b%u %%r%u; ", program->widths[number], number);
    }
    for (unsigned index = 0; index < 4; index++)
        fprintf(stream, "\nmov.u32 %%r%u, %%%s.x;", REGISTER_THREAD + index, special_names[index]);
    for (unsigned index = 0; index < SCALAR_COUNT; index++)
        fprintf(stream, "\nld.param.u32 %%r%u, [arguments+%u];", REGISTER_SCALARS + index,
                8 * POINTER_COUNT + 4 * index);
    for (unsigned index = 0; index < POINTER_COUNT; index++)
        fprintf(stream, "\nld.param.u64 %%r%u, [arguments+%u];", REGISTER_POINTERS + index,
                8 * index);
}

void print_program(FILE *stream, const struct program *program)
{
    bool is_target[MAX_PROGRAM_LENGTH + 1] = {};
    for (unsigned index = 0; index < program->length; index++)
        is_target[program->statements[index].target] |= program->statements[index].opcode == BRANCH;
    print_prologue(stream, program);
    for (unsigned index = 0; index < program->length; index++) {
        const struct statement *statement = &program->statements[index];
        fprintf(stream, is_target[index] ? "\nL%u: " : "\n", index);
        if (statement->guard != 0)
            fprintf(stream, "@%%r%u ", statement->guard);
        if (statement->opcode == BRANCH)
            fprintf(stream, "bra L%u", statement->target);
        else if (statement->opcode == STORE)
            fprintf(stream, "st.global.u8 [%%r%u], 0", statement->sources[0].number);
        else if (statement->opcode == LOAD)
            fprintf(stream, "ld.volatile.shared.u32 %%r%u, [data]", statement->destination);
        else
            print_computation(stream, program, statement);
        fputc(';', stream);
    }
    fprintf(stream, "\nL%u: ret;\n}\n", program->length);
}

static wide extend_bits(uint64_t bits, unsigned width, bool is_signed)
{
    uint64_t high_bits = bits << (64 - width);
    return is_signed ? (wide)((int64_t)high_bits >> (64 - width))
                     : (wide)(high_bits >> (64 - width));
}

static uint64_t compute_result(const struct statement *statement, const uint64_t *bits)
{
    bool is_signed = statement->is_signed || statement->opcode == ABSOLUTE;
    wide first = extend_bits(bits[0], statement->width, is_signed);
    wide second = extend_bits(bits[1], statement->width, is_signed);
    unsigned count = (uint32_t)bits[1] < statement->width ? (uint32_t)bits[1] : statement->width;
    switch (statement->opcode) {
    case ADD:
        return first + second;
    case SUBTRACT:
        return first - second;
    case MULTIPLY:
    case MULTIPLY_WIDE:
        return (unsigned_wide)first * second;
    case MULTIPLY_HIGH:
        return (unsigned_wide)first * second >> statement->width;
    case DIVIDE:
        return first / second;
    case REMAINDER:
        return first % second;
    case MINIMUM:
        return first < second ? first : second;
    case MAXIMUM:
        return first > second ? first : second;
    case AND:
        return first & second;
    case OR:
        return first | second;
    case XOR:
        return first ^ second;
    case SHIFT_LEFT:
        return (unsigned_wide)first << count;
    case SHIFT_RIGHT:
        return first >> count;
    case NOT:
        return ~first;
    case NEGATE:
        return -first;
    case ABSOLUTE:
        return first < 0 ? -first : first;
    case SELECT:
        return bits[2] ? first : second;
    case LESS:
        return first < second;
    case LESS_EQUAL:
        return first <= second;
    case GREATER:
        return first > second;
    case GREATER_EQUAL:
        return first >= second;
    case EQUAL:
        return first == second;
    case NOT_EQUAL:
        return first != second;
    default:
        return first;
    }
}

/* Half of the values are small, so that they pass guards. */
static uint64_t load_data(const uint64_t *registers, unsigned step)
{
    uint64_t hash =
        (registers[REGISTER_THREAD] * 977 + registers[REGISTER_BLOCK] + step) * 0x9e3779b97f4a7c15;
    return hash >> 31 & 1 ? hash >> 32 : (hash >> 58) - 16;
}

void run_thread(const struct program *program, uint64_t *registers, unsigned step_limit,
                void (*store)(void *context, unsigned pointer, uint64_t address), void *context)
{
    for (unsigned next = 0, step = 0; next < program->length && step < step_limit; step++) {
        const struct statement *statement = &program->statements[next++];
        if (statement->guard != 0 && !registers[statement->guard])
            continue;
        uint64_t bits[3];
        for (unsigned index = 0; index < 3; index++) {
            struct value source = statement->sources[index];
            bits[index] =
                source.number != 0 ? registers[source.number] : (uint64_t)source.immediate;
        }
        enum opcode opcode = statement->opcode;
        if ((opcode == DIVIDE || opcode == REMAINDER) &&
            extend_bits(bits[1], statement->width, false) == 0)
            return;
        if (opcode == BRANCH)
            next = statement->target;
        else if (opcode == STORE)
            store(context, statement->target, bits[0]);
        else
            registers[statement->destination] = extend_bits(
                opcode == LOAD ? load_data(registers, step) : compute_result(statement, bits),
                program->widths[statement->destination], false);
    }
}
