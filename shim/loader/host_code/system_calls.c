#include "system_calls.h"

#include "instructions.h"

#include <stddef.h>
#include <string.h>
#include <sys/syscall.h>

#define MAX_FUNCTION_SIZE 8192
#define MAX_PASSES 6

/* A bit for each general register that holds the number of a harmless system call. */
typedef uint16_t register_set;

enum {
    RAX = 1 << 0,
    RCX = 1 << 1,
    RDX = 1 << 2,
    R11 = 1 << 11,
    CALLEE_SAVED = 0xf028,
    ALL_REGISTERS = 0xffff,
};

/* The state on entry to each instruction that a direct branch targets, by offset. */
static struct {
    bool is_target[MAX_FUNCTION_SIZE];
    register_set registers[MAX_FUNCTION_SIZE];
    bool has_changed;
} branches;

static bool is_harmless_number(int32_t number)
{
    switch (number) {
    case SYS_arch_prctl:
    case SYS_brk:
    case SYS_futex:
    case SYS_get_mempolicy:
    case SYS_getcpu:
    case SYS_getegid:
    case SYS_geteuid:
    case SYS_getgid:
    case SYS_getpid:
    case SYS_getppid:
    case SYS_getrandom:
    case SYS_gettid:
    case SYS_getuid:
    case SYS_madvise:
    case SYS_mbind:
    case SYS_membarrier:
    case SYS_rt_sigprocmask:
    case SYS_rt_sigreturn:
    case SYS_sched_getaffinity:
    case SYS_sched_setaffinity:
    case SYS_sched_yield:
    case SYS_set_mempolicy:
        return true;
    default:
        return false;
    }
}

/* Returns the immediate that ends at `next`, if it has 1 or 4 bytes, or else -1. */
static int32_t read_immediate(struct instruction instruction, const uint8_t *next)
{
    int32_t value = -1;

    if (instruction.immediate_size == 1)
        return (int8_t)next[-1];
    if (instruction.immediate_size == 4)
        memcpy(&value, next - 4, sizeof value);
    return value;
}

static bool has_opcode(struct instruction instruction, enum opcode_map map, uint8_t first,
                       uint8_t last)
{
    return instruction.map == map && instruction.opcode >= first && instruction.opcode <= last;
}

static bool is_direct_branch(struct instruction instruction)
{
    return has_opcode(instruction, MAP_PRIMARY, 0x70, 0x7f) ||
           has_opcode(instruction, MAP_PRIMARY, 0xe0, 0xe3) ||
           has_opcode(instruction, MAP_PRIMARY, 0xe9, 0xeb) ||
           has_opcode(instruction, MAP_0F, 0x80, 0x8f);
}

static bool is_indirect_jump(struct instruction instruction)
{
    return has_opcode(instruction, MAP_PRIMARY, 0xff, 0xff) && (instruction.modrm & 0x30) == 0x20;
}

static bool is_call(struct instruction instruction)
{
    return has_opcode(instruction, MAP_PRIMARY, 0xe8, 0xe8) ||
           (has_opcode(instruction, MAP_PRIMARY, 0xff, 0xff) && (instruction.modrm & 0x30) == 0x10);
}

static bool falls_through(struct instruction instruction)
{
    return !has_opcode(instruction, MAP_PRIMARY, 0xc2, 0xc3) &&
           !has_opcode(instruction, MAP_PRIMARY, 0xe9, 0xeb) && !is_indirect_jump(instruction);
}

static bool is_nop(struct instruction instruction)
{
    return (has_opcode(instruction, MAP_PRIMARY, 0x90, 0x90) && !(instruction.rex & REX_B)) ||
           has_opcode(instruction, MAP_0F, 0x1f, 0x1f);
}

static register_set get_reg_operand(struct instruction instruction)
{
    return 1 << ((instruction.modrm >> 3 & 7) | (instruction.rex & REX_R ? 8 : 0));
}

/* Returns the empty set for a memory operand. */
static register_set get_rm_operand(struct instruction instruction)
{
    if (instruction.modrm < 0xc0)
        return 0;
    return 1 << ((instruction.modrm & 7) | (instruction.rex & REX_B ? 8 : 0));
}

static register_set get_opcode_operand(struct instruction instruction)
{
    return 1 << ((instruction.opcode & 7) | (instruction.rex & REX_B ? 8 : 0));
}

/* Returns a superset of the registers that the instruction writes. */
static register_set get_written_registers(struct instruction instruction)
{
    if (is_nop(instruction) || is_direct_branch(instruction) ||
        has_opcode(instruction, MAP_PRIMARY, 0x38, 0x3d) /* CMP */ ||
        has_opcode(instruction, MAP_PRIMARY, 0x50, 0x57) /* PUSH */ ||
        has_opcode(instruction, MAP_PRIMARY, 0x84, 0x85) /* TEST */)
        return 0;
    if (is_call(instruction))
        return ALL_REGISTERS & ~CALLEE_SAVED;
    if (has_opcode(instruction, MAP_0F, 0x05, 0x05))
        return RAX | RCX | R11;
    if (has_opcode(instruction, MAP_PRIMARY, 0x80, 0x83) ||
        has_opcode(instruction, MAP_PRIMARY, 0xc6, 0xc7)) /* the reg field extends the opcode */
        return get_rm_operand(instruction);
    if (has_opcode(instruction, MAP_PRIMARY, 0x00, 0x03) /* ADD */ ||
        has_opcode(instruction, MAP_PRIMARY, 0x31, 0x31) /* XOR */ ||
        has_opcode(instruction, MAP_PRIMARY, 0x63, 0x63) /* MOVSXD */ ||
        has_opcode(instruction, MAP_PRIMARY, 0x86, 0x8d) /* XCHG, MOV, LEA */)
        return get_reg_operand(instruction) | get_rm_operand(instruction);
    if (has_opcode(instruction, MAP_PRIMARY, 0x58, 0x5f) /* POP */)
        return get_opcode_operand(instruction);
    if (instruction.has_modrm && instruction.map != MAP_OTHER)
        return get_reg_operand(instruction) | get_rm_operand(instruction) | RAX | RDX;
    return instruction.immediate_size && instruction.opcode < 0xb0 ? RAX : ALL_REGISTERS;
}

static register_set assign_register(register_set registers, register_set target, bool is_harmless)
{
    return is_harmless ? registers | target : registers & ~target;
}

/* Returns the state after the instruction that ends at `next`. */
static register_set apply_instruction(register_set registers, struct instruction instruction,
                                      const uint8_t *next)
{
    register_set reg = get_reg_operand(instruction), rm = get_rm_operand(instruction);

    if (instruction.map == MAP_PRIMARY && !instruction.has_operand_size_prefix) {
        if (has_opcode(instruction, MAP_PRIMARY, 0xb8, 0xbf) || instruction.opcode == 0xc7)
            return assign_register(registers,
                                   instruction.has_modrm ? rm : get_opcode_operand(instruction),
                                   is_harmless_number(read_immediate(instruction, next)));
        if (instruction.opcode == 0x89)
            return assign_register(registers, rm, registers & reg);
        if (instruction.opcode == 0x8b)
            return assign_register(registers, reg, registers & rm);
    }
    return registers & ~get_written_registers(instruction);
}

static void record_branch(struct code_range function, ptrdiff_t offset, register_set registers)
{
    if (offset < 0 || offset >= function.end - function.start)
        return;
    if (branches.is_target[offset])
        registers &= branches.registers[offset];
    branches.has_changed |= !branches.is_target[offset] || registers != branches.registers[offset];
    branches.is_target[offset] = true;
    branches.registers[offset] = registers;
}

/* Propagates constants through `function` once, and returns the state at `address`. Code that no
 * direct branch reaches is skipped if `skips_unreached`, and otherwise starts with no constants. */
static register_set propagate_constants(struct code_range function, const uint8_t *address,
                                        bool skips_unreached)
{
    register_set registers = 0, result = 0;
    bool is_reached = true;

    for (const uint8_t *code = function.start, *next; code < function.end; code = next) {
        struct instruction instruction = decode_instruction(code, function.end);
        ptrdiff_t offset = code - function.start;

        next = code + instruction.length;
        if (branches.is_target[offset])
            registers = branches.registers[offset] & (is_reached ? registers : ALL_REGISTERS);
        else if (!is_reached && (skips_unreached || is_nop(instruction)))
            continue;
        else if (!is_reached)
            registers = 0;
        if (code == address)
            result = registers;
        registers = apply_instruction(registers, instruction, next);
        if (is_direct_branch(instruction))
            record_branch(function, next - function.start + read_immediate(instruction, next),
                          registers);
        is_reached = falls_through(instruction);
    }
    return result;
}

/* Returns the state at `address` once it is stable, or the empty set after MAX_PASSES. */
static register_set find_fixed_point(struct code_range function, const uint8_t *address,
                                     bool skips_unreached)
{
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        branches.has_changed = false;

        register_set registers = propagate_constants(function, address, skips_unreached);

        if (!branches.has_changed)
            return registers;
    }
    return 0;
}

bool is_harmless_system_call(struct code_range function, const uint8_t *address)
{
    if (!function.is_function)
        function.end = address + 2;
    if (function.end - function.start > MAX_FUNCTION_SIZE)
        return false;
    memset(branches.is_target, 0, function.end - function.start);

    /* The first run finds the targets of backward branches, which would pass for unreached code. */
    find_fixed_point(function, address, true);
    return find_fixed_point(function, address, false) & RAX;
}
