/* A length decoder for x86-64 instructions. */
#ifndef SLIPSTREAM_INSTRUCTIONS_H
#define SLIPSTREAM_INSTRUCTIONS_H

#include <stdint.h>

enum opcode_map {
    MAP_PRIMARY,
    MAP_0F,
    MAP_OTHER, /* three-byte opcodes, and anything with a VEX, EVEX, XOP or REX2 prefix */
};

enum { REX_B = 1, REX_R = 4 };

struct instruction {
    uint8_t length;
    uint8_t map; /* enum opcode_map */
    uint8_t opcode;
    uint8_t rex;
    uint8_t modrm;
    bool has_modrm;
    bool has_operand_size_prefix;
    uint8_t
        immediate_size; /* in bytes; the immediate or branch displacement ends the instruction */
};

/* Decodes the instruction at `code`, and reads nothing at or after `end`, which must be greater.
 * Invalid or truncated code gives an instruction of MAP_OTHER with a length of at least 1. */
struct instruction decode_instruction(const uint8_t *code, const uint8_t *end);

#endif
