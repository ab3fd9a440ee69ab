#include "sass.h"

#include "traits.h"

/* The driver passes each of these 64-bit special registers at an offset of constant bank 0. */
struct sass_architecture {
    int min_version;
    int max_version;
    unsigned grid_id_offset;    /* %gridid */
    unsigned graph_exec_offset; /* %current_graph_exec */
};

static const struct sass_architecture architectures[] = {
    {70, 70, 0x30, 0x120},    {75, 75, 0x30, 0x120},    {80, 80, 0x30, 0x130},
    {86, 89, 0x30, 0x130},    {90, 90, 0x30, 0x190},    {100, 100, 0x140, 0x2e8},
    {103, 103, 0x140, 0x2e8}, {110, 110, 0x140, 0x2e8}, {120, 121, 0x140, 0x2e8},
};

struct instruction {
    uint64_t low;
    uint64_t high;
};

/* Bits 0 to 8. */
enum operation {
    OPERATION_ULDC = 0x0b9,
    OPERATION_CALL_ABSOLUTE = 0x143,
    OPERATION_CALL_RELATIVE = 0x144,
    OPERATION_JMP = 0x14a,
    OPERATION_JMX = 0x14c,
    OPERATION_JMXU = 0x159,
    OPERATION_BPT = 0x15c,
    OPERATION_LDC = 0x182,
    OPERATION_LDCU = 0x1ac,
    OPERATION_UTMALDG = 0x1b4,
    OPERATION_UTMASTG = 0x1b5,
    OPERATION_UTMAREDG = 0x1b6,
    OPERATION_UTMAPF = 0x1b8,
    OPERATION_UTMACCTL = 0x1b9,
};

/* Bits 9 to 11. */
enum operand_form {
    FORM_THIRD_IS_CONSTANT = 3,
    FORM_SECOND_IS_IMMEDIATE = 4,
    FORM_SECOND_IS_CONSTANT = 5,
    FORM_LDCU_256 = 6,
};

const struct sass_architecture *sass_find_architecture(int version)
{
    for (size_t index = 0; index < sizeof architectures / sizeof *architectures; index++) {
        const struct sass_architecture *architecture = &architectures[index];
        if (architecture->min_version <= version && version <= architecture->max_version)
            return architecture;
    }
    return nullptr;
}

/* The field must lie within one half of the instruction. */
static unsigned get_field(struct instruction instruction, unsigned first_bit, unsigned bit_count)
{
    uint64_t half = first_bit < 64 ? instruction.low : instruction.high;
    return (half >> first_bit % 64) & ((1U << bit_count) - 1);
}

static enum operation get_operation(struct instruction instruction)
{
    return get_field(instruction, 0, 9);
}

static enum operand_form get_operand_form(struct instruction instruction)
{
    return get_field(instruction, 9, 3);
}

static bool has_uniform_operand(struct instruction instruction)
{
    return get_field(instruction, 91, 1);
}

/* Returns an upper bound on the bytes that a constant operand at `offset` reads. */
static unsigned get_constant_size(struct instruction instruction, unsigned offset)
{
    enum operation operation = get_operation(instruction);
    if (operation != OPERATION_LDC && operation != OPERATION_ULDC && operation != OPERATION_LDCU)
        return 8 - offset % 8;
    if (get_operand_form(instruction) == FORM_LDCU_256)
        return 32;
    static const unsigned char load_sizes[] = {1, 1, 2, 2, 4, 8, 16, 32};
    return load_sizes[get_field(instruction, 73, 3)];
}

static bool overlaps_register(unsigned offset, unsigned size, unsigned register_offset)
{
    return offset < register_offset + sizeof(uint64_t) && register_offset < offset + size;
}

/* An index register is ignored: ptxas names these special registers by an immediate offset. */
static bool reads_launch_identity(const struct sass_architecture *architecture,
                                  struct instruction instruction)
{
    enum operand_form form = get_operand_form(instruction);
    unsigned bank = get_field(instruction, 54, 5);
    bool is_ldcu = get_operation(instruction) == OPERATION_LDCU;
    if (bank != 0 ||
        !(is_ldcu || form == FORM_SECOND_IS_CONSTANT || form == FORM_THIRD_IS_CONSTANT))
        return false;
    unsigned offset = is_ldcu ? get_field(instruction, 37, 17) : get_field(instruction, 38, 16);
    unsigned size = get_constant_size(instruction, offset);
    return overlaps_register(offset, size, architecture->grid_id_offset) ||
           overlaps_register(offset, size, architecture->graph_exec_offset);
}

static bool is_indirect_call(struct instruction instruction)
{
    switch (get_operation(instruction)) {
    case OPERATION_CALL_ABSOLUTE:
    case OPERATION_CALL_RELATIVE:
    case OPERATION_JMP:
        return get_operand_form(instruction) != FORM_SECOND_IS_IMMEDIATE ||
               has_uniform_operand(instruction);
    case OPERATION_JMX:
    case OPERATION_JMXU:
        return true;
    default:
        return false;
    }
}

size_t sass_count_indirect_calls(struct bytes code, struct bytes offsets)
{
    size_t count = 0;
    uint32_t offset;
    for (size_t index = 0; read_bytes(offsets, index * sizeof offset, sizeof offset, &offset);
         index++) {
        struct instruction instruction;
        if (read_bytes(code, offset, sizeof instruction, &instruction))
            count += is_indirect_call(instruction);
    }
    return count;
}

struct sass_summary sass_scan_code(const struct sass_architecture *architecture, struct bytes code)
{
    struct sass_summary summary = {};
    struct instruction instruction;
    if (code.size % sizeof instruction != 0)
        summary.traits = TRAITS_UNKNOWN;
    for (size_t offset = 0; read_bytes(code, offset, sizeof instruction, &instruction);
         offset += sizeof instruction) {
        switch (get_operation(instruction)) {
        case OPERATION_BPT:
            summary.traits |= TRAIT_MAY_TRAP;
            break;
        /* UTMACMDFLUSH is absent: it also ends bulk copies that have no tensor map. */
        case OPERATION_UTMALDG:
        case OPERATION_UTMASTG:
        case OPERATION_UTMAREDG:
        case OPERATION_UTMAPF:
        case OPERATION_UTMACCTL:
            summary.traits |= TRAIT_USES_TENSOR_MAP;
            break;
        default:
            summary.indirect_call_count += is_indirect_call(instruction);
            if (reads_launch_identity(architecture, instruction))
                summary.traits |= TRAIT_READS_GRID_ID;
        }
    }
    return summary;
}
