#include "instructions.h"

#include <string.h>

#define MAX_LENGTH 15

/* Prefixes, an EVEX header, the opcode, ModRM and SIB. */
#define MAX_READ (MAX_LENGTH + 8)

/* The operands of each opcode:
 *
 *     .  none                       m  ModRM
 *     b  8-bit immediate            B  ModRM and an 8-bit immediate
 *     z  16- or 32-bit immediate    Z  ModRM and a 16- or 32-bit immediate
 *     w  16-bit immediate           t  ModRM, and an immediate if the operation is TEST
 *     d  32-bit displacement        v  immediate of the operand's size, up to 64 bits
 *     e  those of ENTER             a  absolute address
 *     p  legacy prefix              r  REX prefix */
static const char primary_operands[] = "mmmmbz..mmmmbz.."  /* 00 */
                                       "mmmmbz..mmmmbz.."  /* 10 */
                                       "mmmmbzp.mmmmbzp."  /* 20 */
                                       "mmmmbzp.mmmmbzp."  /* 30 */
                                       "rrrrrrrrrrrrrrrr"  /* 40 */
                                       "................"  /* 50 */
                                       "...mppppzZbB...."  /* 60 */
                                       "bbbbbbbbbbbbbbbb"  /* 70 */
                                       "BZ.Bmmmmmmmmmmmm"  /* 80 */
                                       "................"  /* 90 */
                                       "aaaa....bz......"  /* a0 */
                                       "bbbbbbbbvvvvvvvv"  /* b0 */
                                       "BBw...BZe.w..b.."  /* c0 */
                                       "mmmm....mmmmmmmm"  /* d0 */
                                       "bbbbbbbbdd.b...."  /* e0 */
                                       "p.pp..tt......mm"; /* f0 */

static const char operands_after_0f[] = "mmmm.........m.B"  /* 00 */
                                        "mmmmmmmmmmmmmmmm"  /* 10 */
                                        "mmmm....mmmmmmmm"  /* 20 */
                                        "................"  /* 30 */
                                        "mmmmmmmmmmmmmmmm"  /* 40 */
                                        "mmmmmmmmmmmmmmmm"  /* 50 */
                                        "mmmmmmmmmmmmmmmm"  /* 60 */
                                        "BBBBmmm.mmmmmmmm"  /* 70 */
                                        "dddddddddddddddd"  /* 80 */
                                        "mmmmmmmmmmmmmmmm"  /* 90 */
                                        "...mBmmm...mBmmm"  /* a0 */
                                        "mmmmmmmmmmBmmmmm"  /* b0 */
                                        "mmBmBBBm........"  /* c0 */
                                        "mmmmmmmmmmmmmmmm"  /* d0 */
                                        "mmmmmmmmmmmmmmmm"  /* e0 */
                                        "mmmmmmmmmmmmmmmm"; /* f0 */

struct decoder {
    const uint8_t *next;
    struct instruction instruction;
    bool has_address_size_prefix, is_64_bit;
};

static void read_prefixes(struct decoder *decoder)
{
    for (int count = 0; count < MAX_LENGTH - 1; count++, decoder->next++) {
        uint8_t byte = *decoder->next;
        char kind = primary_operands[byte];

        if (kind != 'p' && kind != 'r')
            break;
        decoder->instruction.rex = kind == 'r' ? byte : 0;
        decoder->instruction.has_operand_size_prefix |= byte == 0x66;
        decoder->has_address_size_prefix |= byte == 0x67;
    }
    decoder->is_64_bit = decoder->instruction.rex & 8;
}

/* Returns the operands of an opcode of `map` that ends `header_size` bytes further on. */
static char read_extended_opcode(struct decoder *decoder, unsigned header_size, unsigned map)
{
    uint8_t opcode = decoder->next[header_size];

    decoder->next += header_size + 1;
    decoder->instruction.map = MAP_OTHER;
    switch (map) {
    case 0:
        return primary_operands[opcode];
    case 1:
        return operands_after_0f[opcode];
    case 3:
    case 8: /* XOP */
        return 'B';
    case 4: /* APX promotes primary opcodes, with SHLD and SHRD moved to 24 and 2c */
        if ((opcode & ~8) == 0x24)
            return 'B';
        return strchr("BZt", primary_operands[opcode]) ? primary_operands[opcode] : (char)'m';
    case 10: /* XOP */
        return 'Z';
    default:
        return 'm';
    }
}

/* Returns the operands of the opcode. */
static char read_opcode(struct decoder *decoder)
{
    uint8_t first = *decoder->next++, second = *decoder->next;

    decoder->instruction.opcode = first;
    switch (first) {
    case 0x0f:
        if (second == 0x38 || second == 0x3a)
            return read_extended_opcode(decoder, 1, second == 0x38 ? 2 : 3);
        decoder->instruction.map = MAP_0F;
        decoder->instruction.opcode = *decoder->next++;
        return operands_after_0f[second];
    case 0x62: /* EVEX */
        return read_extended_opcode(decoder, 3, second & 7);
    case 0x8f: /* POP or XOP */
        if ((second & 31) < 8)
            return 'm';
        [[fallthrough]];
    case 0xc4: /* VEX */
        return read_extended_opcode(decoder, 2, second & 31);
    case 0xc5: /* VEX */
        return read_extended_opcode(decoder, 1, 1);
    case 0xd5: /* REX2 */
        decoder->is_64_bit = second & 8;
        return read_extended_opcode(decoder, 1, second >> 7);
    default:
        return primary_operands[first];
    }
}

static void read_modrm(struct decoder *decoder)
{
    uint8_t modrm = *decoder->next++;
    unsigned mode = modrm >> 6, base = modrm & 7;

    decoder->instruction.modrm = modrm;
    decoder->instruction.has_modrm = true;
    if (mode == 3)
        return;
    if (base == 4)
        base = *decoder->next++ & 7; /* SIB */
    if (mode == 1)
        decoder->next += 1;
    else if (mode == 2 || base == 5)
        decoder->next += 4;
}

static uint8_t get_immediate_size(const struct decoder *decoder, char operands, uint8_t opcode)
{
    uint8_t word_size = decoder->instruction.has_operand_size_prefix && !decoder->is_64_bit ? 2 : 4;

    switch (operands) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'd':
        return 4;
    case 'z':
    case 'Z':
        return word_size;
    case 'v':
        return decoder->is_64_bit ? 8 : word_size;
    case 'a':
        return decoder->has_address_size_prefix ? 4 : 8;
    case 't':
        if (decoder->instruction.modrm & 0x30)
            return 0;
        return opcode & 1 ? word_size : 1;
    default:
        return 0;
    }
}

/* Reads up to MAX_READ bytes, of which `available` are code. */
static struct instruction decode_bytes(const uint8_t *code, size_t available)
{
    struct decoder decoder = {.next = code};

    read_prefixes(&decoder);

    char operands = read_opcode(&decoder);
    uint8_t opcode = decoder.next[-1];

    if (operands == 'm' || operands == 'B' || operands == 'Z' || operands == 't')
        read_modrm(&decoder);

    struct instruction instruction = decoder.instruction;

    instruction.immediate_size = get_immediate_size(&decoder, operands, opcode);
    instruction.length = decoder.next - code + instruction.immediate_size;
    if (instruction.length > MAX_LENGTH || instruction.length > available)
        return (struct instruction){.length = 1, .map = MAP_OTHER};
    return instruction;
}

struct instruction decode_instruction(const uint8_t *code, const uint8_t *end)
{
    size_t available = end - code;

    if (available >= MAX_READ)
        return decode_bytes(code, available);

    uint8_t padded[MAX_READ] = {0};

    memcpy(padded, code, available);
    /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): the result holds no pointer */
    return decode_bytes(padded, available);
}
