/* A small subset of PTX, which can be printed and interpreted. It shares no code with the analysis.
 */
#ifndef SLIPSTREAM_TESTS_MACHINE_H
#define SLIPSTREAM_TESTS_MACHINE_H

#include <stdint.h>
#include <stdio.h>

constexpr unsigned MAX_PROGRAM_LENGTH = 512;
constexpr unsigned REGISTER_COUNT = 2048;

/* The kernel's parameters are these pointers, then these 32-bit scalars. */
constexpr unsigned POINTER_COUNT = 8;
constexpr unsigned SCALAR_COUNT = 4;

/* The registers that hold the inputs. Register 0 stands for an immediate. */
enum input_register {
    REGISTER_THREAD = 1,
    REGISTER_BLOCK,
    REGISTER_BLOCK_SIZE,
    REGISTER_GRID_SIZE,
    REGISTER_SCALARS,
    REGISTER_POINTERS = REGISTER_SCALARS + SCALAR_COUNT,
    FIRST_FREE_REGISTER = REGISTER_POINTERS + POINTER_COUNT,
};

enum opcode {
    ADD,
    SUBTRACT,
    MULTIPLY,
    MULTIPLY_HIGH,
    DIVIDE,
    REMAINDER,
    MINIMUM,
    MAXIMUM,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    MULTIPLY_WIDE,
    MOVE,
    NOT,
    NEGATE,
    ABSOLUTE,
    CONVERT,
    SELECT,
    LESS,
    LESS_EQUAL,
    GREATER,
    GREATER_EQUAL,
    EQUAL,
    NOT_EQUAL,
    LOAD,  /* gives the pseudo-random content of shared memory */
    STORE, /* writes one byte at the first source, which derives from pointer `target` */
    BRANCH,
};

struct value {
    unsigned number; /* of the register */
    int64_t immediate;
};

struct statement {
    enum opcode opcode;
    unsigned width; /* of the sources */
    bool is_signed;
    unsigned guard; /* a predicate register, or 0 */
    unsigned destination;
    struct value sources[3];
    unsigned target; /* the index of a statement */
};

struct program {
    struct statement statements[MAX_PROGRAM_LENGTH];
    unsigned length;
    uint8_t widths[REGISTER_COUNT];
    unsigned register_count;
};

/* Prints a module with one kernel, `kernel`. */
void print_program(FILE *stream, const struct program *program);

/* Runs one thread, until it ends, divides by zero or has run `step_limit` statements. */
void run_thread(const struct program *program, uint64_t *registers, unsigned step_limit,
                void (*store)(void *context, unsigned pointer, uint64_t address), void *context);

#endif
