#include "mnemonic.h"

#include "summary.h"

/* Each table has rows of names, separated by spaces, that are decoded alike. */
struct opcode_row {
    const char *names;
    enum operation operation;
    uint32_t modifiers;
    unsigned flags;
};

/* The longest name that is a prefix of the mnemonic applies. */
static const struct opcode_row opcode_rows[] = {
    {"mov", .operation = OP_MOVE},
    {"ld ldu", .operation = OP_LOAD},
    {"st", .operation = OP_STORE},
    {"add", .operation = OP_ADD},
    {"sub", .operation = OP_SUBTRACT},
    {"mul", .operation = OP_MULTIPLY},
    {"mad", OP_MULTIPLY, .modifiers = MODIFIER_ADDEND},
    {"setp", .operation = OP_COMPARE},
    {"bra", .operation = OP_BRANCH},
    {"cvt", .operation = OP_CONVERT},
    {"cvta", .operation = OP_CONVERT_ADDRESS},
    {"selp", .operation = OP_SELECT},
    {"shl", .operation = OP_SHIFT_LEFT},
    {"shr", .operation = OP_SHIFT_RIGHT},
    {"and", .operation = OP_AND},
    {"or", .operation = OP_OR},
    {"xor", .operation = OP_XOR},
    {"not", .operation = OP_NOT},
    {"ret", .operation = OP_RETURN},
    {"div", .operation = OP_DIVIDE},
    {"rem", .operation = OP_REMAINDER},
    {"neg", .operation = OP_NEGATE},
    {"abs", .operation = OP_ABSOLUTE},
    {"min", .operation = OP_MINIMUM},
    {"max", .operation = OP_MAXIMUM},
    {"mul24", .operation = OP_MULTIPLY_24},
    {"mad24", OP_MULTIPLY_24, .modifiers = MODIFIER_ADDEND},
    {"bfe", .operation = OP_EXTRACT_BITS},
    {"bfi", .operation = OP_INSERT_BITS},
    {"popc clz", .operation = OP_COUNT_BITS},
    {"addc subc madc", OP_OPAQUE, .modifiers = MODIFIER_READS_CARRY},
    {"fma rcp sqrt rsqrt sin cos lg2 ex2 tanh testp copysign set slct cnot lop3 shf prmt sad bfind "
     "fns brev szext bmsk dp4a dp2a isspacep istypep mapa getctarank createpolicy "
     "vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 "
     "vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4",
     .operation = OP_OPAQUE},
    {"shfl vote match redux activemask elect mma wmma.mma movmatrix ldmatrix stmatrix mbarrier "
     "bar.red bar.cta.red barrier.red barrier.cta.red cp.async.mbarrier.arrive",
     .operation = OP_EXCHANGE},
    {"bar barrier prefetch prefetchu pmevent setmaxnreg griddepcontrol.launch_dependents "
     "cp.async.commit_group cp.async.wait_group cp.async.wait_all cp.async.bulk.commit_group "
     "cp.async.bulk.wait_group cp.async.bulk.prefetch.L2",
     .operation = OP_NO_EFFECT},
    {"membar fence nanosleep", .operation = OP_FENCE},
    {"griddepcontrol.wait", OP_NO_EFFECT, .flags = SUMMARY_MAY_SPIN},
    {"atom red", OP_ATOMIC, .modifiers = MODIFIER_STRONG},
    {"cp.async cp.async.bulk", .operation = OP_COPY},
    {"cp.reduce.async.bulk", OP_COPY, .modifiers = MODIFIER_REDUCTION},
    {"wmma.load", OP_LOAD, .modifiers = MODIFIER_STRIDED},
    {"wmma.store", OP_STORE, .modifiers = MODIFIER_STRIDED},
    {"tex tld4 txq suq", OP_TEXTURE, MODIFIER_NON_COHERENT, SUMMARY_USES_TEXTURES},
    {"suld sust sured", OP_TEXTURE, MODIFIER_STRONG, SUMMARY_USES_TEXTURES},
    {"cp.async.bulk.tensor cp.reduce.async.bulk.tensor cp.async.bulk.prefetch.tensor tensormap",
     OP_TEXTURE, MODIFIER_STRONG, SUMMARY_USES_TEXTURES | SUMMARY_LOADS_POINTER},
    {"brx.idx", .operation = OP_INDEXED_BRANCH},
    {"call", .operation = OP_CALL},
    {"exit", .operation = OP_EXIT},
    {"trap", OP_EXIT, .flags = SUMMARY_MAY_TRAP},
    {"brkpt", OP_NO_EFFECT, .flags = SUMMARY_MAY_TRAP},
};

static const struct {
    const char *names;
    struct type type;
} type_rows[] = {
    {"b32 u32", {TYPE_UNSIGNED, 32}},
    {"b64 u64", {TYPE_UNSIGNED, 64}},
    {"s32", {TYPE_SIGNED, 32}},
    {"s64", {TYPE_SIGNED, 64}},
    {"f32 f16x2 bf16x2", {TYPE_OTHER, 32}},
    {"f64", {TYPE_OTHER, 64}},
    {"pred", {TYPE_UNSIGNED, 1}},
    {"b16 u16", {TYPE_UNSIGNED, 16}},
    {"b8 u8", {TYPE_UNSIGNED, 8}},
    {"s16", {TYPE_SIGNED, 16}},
    {"s8", {TYPE_SIGNED, 8}},
    {"f16 bf16", {TYPE_OTHER, 16}},
    {"b128", {TYPE_OTHER, 128}},
};

struct modifier_row {
    const char *names;
    uint32_t modifiers;
    enum state_space space;
    uint8_t vector_length;
};

static const struct modifier_row modifier_rows[] = {
    {"global", .space = SPACE_GLOBAL},
    {"param param::entry param::func", .space = SPACE_PARAMETER},
    {"shared shared::cta shared::cluster", .space = SPACE_SHARED},
    {"local", .space = SPACE_LOCAL},
    {"const", .space = SPACE_CONSTANT},
    {"to", .modifiers = MODIFIER_TO},
    {"wide", .modifiers = MODIFIER_WIDE},
    {"lo", .modifiers = MODIFIER_LOW | MODIFIER_LESS | MODIFIER_UNSIGNED},
    {"hi", .modifiers = MODIFIER_HIGH | MODIFIER_GREATER | MODIFIER_UNSIGNED},
    {"ls", .modifiers = MODIFIER_LESS | MODIFIER_EQUAL | MODIFIER_UNSIGNED},
    {"hs", .modifiers = MODIFIER_GREATER | MODIFIER_EQUAL | MODIFIER_UNSIGNED},
    {"eq", .modifiers = MODIFIER_EQUAL},
    {"ne", .modifiers = MODIFIER_LESS | MODIFIER_GREATER},
    {"lt", .modifiers = MODIFIER_LESS},
    {"le", .modifiers = MODIFIER_LESS | MODIFIER_EQUAL},
    {"gt", .modifiers = MODIFIER_GREATER},
    {"ge", .modifiers = MODIFIER_GREATER | MODIFIER_EQUAL},
    {"and", .modifiers = MODIFIER_AND},
    {"or", .modifiers = MODIFIER_OR},
    {"xor", .modifiers = MODIFIER_XOR},
    {"v2", .vector_length = 2},
    {"v4", .vector_length = 4},
    {"v8", .vector_length = 8},
    {"nc", .modifiers = MODIFIER_NON_COHERENT},
    {"cc", .modifiers = MODIFIER_WRITES_CARRY | MODIFIER_UNKNOWN},
    {"volatile relaxed acquire mmio cv cg L1::no_allocate", .modifiers = MODIFIER_STRONG},
    {"uni weak release acq_rel cta cluster gpu sys ca cs lu wb wt add inc dec min max cas exch "
     "noftz L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L2::evict_normal "
     "L2::evict_first L2::evict_last L2::cache_hint L2::64B L2::128B L2::256B bulk_group "
     "mbarrier::complete_tx::bytes multicast::cluster",
     .modifiers = 0},
};

/* Returns the size of the first of `*names`, and advances to the next one. */
static size_t skip_name(const char **names)
{
    size_t size = 0;
    while ((*names)[size] > ' ')
        size++;
    *names += size + ((*names)[size] == ' ');
    return size;
}

/* Returns the size of the longest of `names` that is `text`, or is followed in it by a dot. */
static size_t match_prefix(const char *names, struct bytes text)
{
    size_t longest_size = 0;
    while (*names && text.size != 0) {
        const char *name = names;
        size_t size = skip_name(&names);
        if (name[0] == (char)text.data[0] && size > longest_size && size <= text.size &&
            (size == text.size || text.data[size] == '.') && memcmp(name, text.data, size) == 0)
            longest_size = size;
    }
    return longest_size;
}

static struct bytes remove_prefix(struct bytes text, size_t size)
{
    return (struct bytes){text.data + size, text.size - size};
}

struct type decode_type(struct bytes directive)
{
    for (size_t index = 0; directive.size != 0 && index < sizeof type_rows / sizeof *type_rows;
         index++) {
        if (match_prefix(type_rows[index].names, remove_prefix(directive, 1)) != 0)
            return type_rows[index].type;
    }
    return (struct type){};
}

/* Decodes the modifier at the start of `text`, which is a dot. */
static void decode_modifier(struct bytes text, struct mnemonic *mnemonic)
{
    struct type type = decode_type(text);
    if (type.class != TYPE_NONE) {
        mnemonic->types[mnemonic->types[0].class != TYPE_NONE] = type;
        return;
    }
    for (size_t index = 0; index < sizeof modifier_rows / sizeof *modifier_rows; index++) {
        const struct modifier_row *row = &modifier_rows[index];
        if (match_prefix(row->names, remove_prefix(text, 1)) == 0)
            continue;
        mnemonic->modifiers |= row->modifiers;
        if (row->space != SPACE_GENERIC)
            mnemonic->spaces[mnemonic->spaces[0] != SPACE_GENERIC] = row->space;
        if (row->vector_length != 0)
            mnemonic->vector_length = row->vector_length;
        return;
    }
    mnemonic->modifiers |= MODIFIER_UNKNOWN;
}

/* Returns the size of the opcode at the start of `text`, or 0. */
static size_t decode_opcode(struct bytes text, struct mnemonic *mnemonic)
{
    size_t opcode_size = 0;
    for (size_t index = 0; index < sizeof opcode_rows / sizeof *opcode_rows; index++) {
        const struct opcode_row *row = &opcode_rows[index];
        size_t size = match_prefix(row->names, text);
        if (size <= opcode_size)
            continue;
        opcode_size = size;
        *mnemonic = (struct mnemonic){row->operation, .vector_length = 1,
                                      .modifiers = row->modifiers, .flags = row->flags};
    }
    return opcode_size;
}

/* A strided access has modifiers for its shape, which do not affect where it starts. */
static bool is_understood(const struct mnemonic *mnemonic)
{
    if (mnemonic->operation < OP_LOAD || mnemonic->modifiers & MODIFIER_STRIDED)
        return true;
    bool needs_type = mnemonic->operation < OP_COPY;
    return !(mnemonic->modifiers & MODIFIER_UNKNOWN) &&
           (!needs_type || (mnemonic->types[0].width >= 8 && mnemonic->types[1].width == 0));
}

bool decode_mnemonic(struct bytes text, struct mnemonic *mnemonic)
{
    size_t opcode_size = decode_opcode(text, mnemonic);
    if (opcode_size == 0)
        return false;
    for (size_t offset = opcode_size; offset < text.size; offset++) {
        if (text.data[offset] == '.')
            decode_modifier(remove_prefix(text, offset), mnemonic);
    }
    return is_understood(mnemonic);
}
