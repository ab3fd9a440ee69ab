/* The tables of the PTX opcodes, modifiers and types that the analysis understands. */
#ifndef SLIPSTREAM_ANALYSIS_MNEMONIC_H
#define SLIPSTREAM_ANALYSIS_MNEMONIC_H

#include "code.h"

/* Decodes text such as ld.global.u32. Returns false for an opcode that is not in the table, and for
 * a memory access with a modifier that is not. */
bool decode_mnemonic(struct bytes text, struct mnemonic *mnemonic);

/* Returns TYPE_NONE unless `directive`, such as .u32, is a type. */
struct type decode_type(struct bytes directive);

#endif
