/* A kernel's instructions, with every function that it calls inlined. */
#ifndef SLIPSTREAM_ANALYSIS_CODE_H
#define SLIPSTREAM_ANALYSIS_CODE_H

#include "workspace.h"

enum operation : uint8_t {
    OP_OPAQUE,    /* computes its destinations from its sources, in a way that is not modeled */
    OP_NO_EFFECT, /* has no destination */
    OP_FENCE,     /* or a sleep: a sign of a loop that polls */
    OP_EXCHANGE,  /* passes values between the threads of a cluster, as through shared memory */
    OP_TEXTURE,   /* reads or writes through a texture or a surface */

    OP_MOVE,
    OP_SELECT,
    OP_CONVERT_ADDRESS,

    /* These are modeled for integer types. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_MULTIPLY_24,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_NEGATE,
    OP_ABSOLUTE,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_NOT,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_EXTRACT_BITS,
    OP_INSERT_BITS,
    OP_COUNT_BITS,
    OP_CONVERT,
    OP_COMPARE,

    OP_LOAD,
    OP_STORE,
    OP_ATOMIC,
    OP_COPY,

    OP_BRANCH,

    /* The parser replaces these. */
    OP_INDEXED_BRANCH,
    OP_CALL,
    OP_RETURN,
    OP_EXIT,
};

enum state_space : uint8_t {
    SPACE_GENERIC,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_PARAMETER,
};

enum modifier : uint32_t {
    MODIFIER_UNKNOWN = 1 << 0,
    MODIFIER_LOW = 1 << 1,
    MODIFIER_HIGH = 1 << 2,
    MODIFIER_WIDE = 1 << 3,
    MODIFIER_READS_CARRY = 1 << 4,
    MODIFIER_WRITES_CARRY = 1 << 5,
    MODIFIER_ADDEND = 1 << 6, /* a multiplication has a third source */
    MODIFIER_TO = 1 << 7,
    MODIFIER_AND = 1 << 8,
    MODIFIER_OR = 1 << 9,
    MODIFIER_XOR = 1 << 10,
    /* The outcomes for which a comparison is true. */
    MODIFIER_LESS = 1 << 11,
    MODIFIER_EQUAL = 1 << 12,
    MODIFIER_GREATER = 1 << 13,
    MODIFIER_UNSIGNED = 1 << 14,
    MODIFIER_STRONG = 1 << 15, /* a read that can observe another agent's write at once */
    MODIFIER_NON_COHERENT = 1 << 16,
    MODIFIER_REDUCTION = 1 << 17,
    MODIFIER_STRIDED = 1 << 18, /* the extent of the access is not modeled */
};

enum type_class : uint8_t { TYPE_NONE, TYPE_UNSIGNED, TYPE_SIGNED, TYPE_OTHER };

struct type {
    enum type_class class;
    uint8_t width; /* in bits; 1 for a predicate */
};

/* An opcode with its modifiers. Of two types or spaces, the first is the destination's. */
struct mnemonic {
    enum operation operation;
    uint8_t vector_length;
    enum state_space spaces[2];
    struct type types[2];
    uint32_t modifiers;
    unsigned flags; /* summary_flag bits */
};

enum object_kind {
    OBJECT_GLOBAL, /* or constant */
    OBJECT_MANAGED,
    OBJECT_SHARED,
    OBJECT_PRIVATE,  /* local memory, or a parameter of a call */
    OBJECT_ARGUMENT, /* a parameter of the kernel */
};

/* A variable in memory. */
struct object {
    enum object_kind kind;
    unsigned index;
    unsigned offset, size; /* in the packed arguments, for OBJECT_ARGUMENT */
    bool is_address_taken;
    struct bytes name;
};

enum operand_kind : uint8_t {
    OPERAND_UNKNOWN, /* a value that is not modeled, or a destination that is discarded */
    OPERAND_REGISTER,
    OPERAND_CONSTANT,
    OPERAND_OBJECT,
    OPERAND_THREAD_INDEX, /* for these four, `index` is the axis */
    OPERAND_BLOCK_INDEX,
    OPERAND_BLOCK_SIZE,
    OPERAND_GRID_SIZE,
    OPERAND_LANE_INDEX,
};

struct operand {
    enum operand_kind kind;
    bool is_negated; /* a predicate */
    bool is_address; /* it is in brackets */
    bool is_clock;   /* of kind OPERAND_UNKNOWN */
    uint32_t index;  /* of the register or the object */
    int64_t offset;  /* is added to the value */
};

struct label {
    size_t instruction_index;
};

struct instruction {
    const struct mnemonic *mnemonic;
    union {
        struct operand *operands;   /* the destinations, then the sources */
        const struct label *target; /* of OP_BRANCH, which has no operands */
    };
    uint32_t guard; /* a predicate register, or 0 */
    bool is_guard_negated;
    uint8_t destination_count, operand_count;
};

/* The first instruction is no branch target, and the last one is the only exit. */
struct code {
    VECTOR(struct instruction) instructions;
    VECTOR(uint8_t) register_widths; /* register 0 does not exist */
    VECTOR(struct object *) objects;
    unsigned flags; /* summary_flag bits */
    unsigned argument_size;
    unsigned max_block_size;
};

#endif
