#include "semantics.h"

static bool is_integer(struct type type)
{
    return type.class == TYPE_UNSIGNED || type.class == TYPE_SIGNED;
}

bool is_modeled(const struct mnemonic *mnemonic)
{
    enum operation operation = mnemonic->operation;
    if (operation < OP_MOVE || operation > OP_COMPARE || mnemonic->modifiers & MODIFIER_UNKNOWN ||
        mnemonic->types[0].width == 0 || mnemonic->types[0].width > 64)
        return false;
    return operation < OP_ADD || (is_integer(mnemonic->types[0]) &&
                                  is_integer(mnemonic->types[1]) == (operation == OP_CONVERT) &&
                                  mnemonic->types[1].class != TYPE_OTHER);
}

static struct form *extend_to_type(struct algebra *algebra, struct form *form, struct type type)
{
    return make_extension(algebra, form, type.width, type.class == TYPE_SIGNED);
}

static struct form *shift_left(struct algebra *algebra, struct form *form, unsigned count)
{
    return make_product(algebra, form, make_power(algebra, make_constant(algebra, count)));
}

static struct form *shift_right(struct algebra *algebra, struct form *form, unsigned count)
{
    return make_right_shift(algebra, form, make_constant(algebra, count));
}

/* Returns the 64-bit value whose halves these are, or NULL. */
static struct form *join_halves(struct algebra *algebra, struct form *low, struct form *high)
{
    low = reduce_form(algebra, low, 32);
    high = reduce_form(algebra, high, 32);
    const struct atom *low_word = match_atom(low, ATOM_ARGUMENT);
    const struct atom *high_word = match_atom(high, ATOM_ARGUMENT);
    if (low_word && high_word && low_word->width == 32 && high_word->width == 32 &&
        high_word->offset == low_word->offset + 4)
        return make_argument(algebra, low_word->offset, 64);
    const struct atom *floor = match_atom(high, ATOM_FLOOR);
    bool is_split = floor && equals_constant(floor->operands[1], (int64_t)1 << 32) &&
                    reduce_form(algebra, floor->operands[0], 32) == low;
    return is_split ? floor->operands[0] : nullptr;
}

static struct form *pack_vector(struct algebra *algebra, const struct computation *computation,
                                unsigned element_width)
{
    struct form *const *sources = computation->sources;
    struct form *sum = element_width == 32 ? join_halves(algebra, sources[0], sources[1]) : nullptr;
    if (sum)
        return sum;
    sum = make_constant(algebra, 0);
    for (unsigned index = 0; index < computation->source_count; index++) {
        struct form *element = make_extension(algebra, sources[index], element_width, false);
        sum = add_forms(algebra, sum, shift_left(algebra, element, index * element_width));
    }
    return sum;
}

static void compute_move(struct algebra *algebra, struct computation *computation)
{
    unsigned width = computation->mnemonic->types[0].width;
    size_t count = computation->source_count * computation->result_count;
    if (count == 1) {
        computation->results[0] = computation->sources[0];
    } else if (width < 8 * count || (count != 2 && count != 4)) {
        return;
    } else if (computation->result_count == 1) {
        computation->results[0] = pack_vector(algebra, computation, width / count);
    } else if (computation->source_count == 1) {
        for (unsigned index = 0; index < count; index++)
            computation->results[index] =
                shift_right(algebra, computation->sources[0], index * (width / (unsigned)count));
    }
}

static struct form *multiply_sources(struct algebra *algebra, const struct computation *computation)
{
    const struct mnemonic *mnemonic = computation->mnemonic;
    struct type type = mnemonic->types[0];
    struct form *first = computation->sources[0], *second = computation->sources[1];
    if (mnemonic->operation == OP_MULTIPLY_24) {
        if (!(mnemonic->modifiers & MODIFIER_LOW))
            return nullptr;
        type.width = 24;
    } else if (mnemonic->modifiers & MODIFIER_LOW) {
        return make_wrapping_product(algebra, first, second, type.width);
    }
    struct form *product = make_product(algebra, extend_to_type(algebra, first, type),
                                        extend_to_type(algebra, second, type));
    if (mnemonic->modifiers & MODIFIER_HIGH)
        return shift_right(algebra, product, type.width);
    return mnemonic->modifiers & (MODIFIER_WIDE | MODIFIER_LOW) ? product : nullptr;
}

static struct form *compare_sources(struct algebra *algebra, const struct computation *computation)
{
    uint32_t modifiers = computation->mnemonic->modifiers;
    struct type type = computation->mnemonic->types[0];
    struct form *first = computation->sources[0], *second = computation->sources[1];
    bool includes_equal = modifiers & MODIFIER_EQUAL;
    if (!(modifiers & MODIFIER_LESS) == !(modifiers & MODIFIER_GREATER)) {
        struct form *is_equal =
            make_is_zero(algebra, subtract_forms(algebra, first, second), type.width);
        return includes_equal ? is_equal : negate_predicate(algebra, is_equal);
    }
    if (modifiers & MODIFIER_UNSIGNED)
        type.class = TYPE_UNSIGNED;
    int64_t sign = modifiers & MODIFIER_LESS ? 1 : -1;
    struct form *difference = combine_forms(algebra, extend_to_type(algebra, first, type), sign,
                                            extend_to_type(algebra, second, type), -sign);
    return make_not_positive(algebra, add_constant(algebra, difference, !includes_equal));
}

static void compute_comparison(struct algebra *algebra, struct computation *computation)
{
    uint32_t modifiers = computation->mnemonic->modifiers;
    struct form *other = computation->sources[2];
    struct form *outcome = compare_sources(algebra, computation);
    for (size_t index = 0; index < computation->result_count && index < 2; index++) {
        if (index == 1)
            outcome = negate_predicate(algebra, outcome);
        computation->results[index] =
            modifiers & MODIFIER_AND   ? make_and(algebra, outcome, other, 1)
            : modifiers & MODIFIER_OR  ? make_or(algebra, outcome, other, 1)
            : modifiers & MODIFIER_XOR ? make_xor(algebra, outcome, other, 1)
                                       : outcome;
    }
}

/* Returns whether `start` and `length` are constants that select some of `width` bits. */
static bool is_constant_field(const struct form *start, const struct form *length, unsigned width)
{
    return is_constant(start) && is_constant(length) && start->constant >= 0 &&
           length->constant > 0 && length->constant <= width &&
           start->constant <= width - length->constant;
}

static struct form *extract_bits(struct algebra *algebra, struct form *const *sources,
                                 struct type type)
{
    if (!is_constant_field(sources[1], sources[2], type.width))
        return nullptr;
    struct form *field = shift_right(algebra, sources[0], sources[1]->constant);
    return type.class == TYPE_SIGNED ? make_extension(algebra, field, sources[2]->constant, true)
                                     : make_low_bits(algebra, field, sources[2]->constant);
}

static struct form *insert_bits(struct algebra *algebra, struct form *const *sources,
                                unsigned width)
{
    if (!is_constant_field(sources[2], sources[3], width))
        return nullptr;
    unsigned start = sources[2]->constant, length = sources[3]->constant;
    struct form *result =
        add_forms(algebra, make_low_bits(algebra, sources[1], start),
                  shift_left(algebra, make_low_bits(algebra, sources[0], length), start));
    if (start + length == width)
        return result;
    struct form *high_bits =
        subtract_forms(algebra, sources[1], make_low_bits(algebra, sources[1], start + length));
    return add_forms(algebra, result, high_bits);
}

static struct form *convert_integer(struct algebra *algebra, const struct computation *computation)
{
    const struct type *types = computation->mnemonic->types;
    struct form *value = computation->sources[0];
    if (types[0].width > types[1].width)
        value = extend_to_type(algebra, value, types[1]);
    return computation->result_width > types[0].width ? extend_to_type(algebra, value, types[0])
                                                      : value;
}

static struct form *compute_result(struct algebra *algebra, const struct computation *computation)
{
    const struct mnemonic *mnemonic = computation->mnemonic;
    struct form *const *sources = computation->sources;
    struct form *first = sources[0], *second = sources[1];
    struct type type = mnemonic->types[0];
    switch (mnemonic->operation) {
    case OP_SELECT:
        return make_select(algebra, sources[2], first, second);
    case OP_ADD:
        return add_forms(algebra, first, second);
    case OP_SUBTRACT:
        return subtract_forms(algebra, first, second);
    case OP_MULTIPLY:
    case OP_MULTIPLY_24:
        first = multiply_sources(algebra, computation);
        return mnemonic->modifiers & MODIFIER_ADDEND ? add_forms(algebra, first, sources[2])
                                                     : first;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return make_division(algebra,
                             mnemonic->operation == OP_DIVIDE ? ATOM_QUOTIENT : ATOM_REMAINDER,
                             first, second, type.width, type.class == TYPE_SIGNED);
    case OP_NEGATE:
        return negate_form(algebra, first);
    case OP_ABSOLUTE:
        first = extend_to_type(algebra, first, type);
        return make_maximum(algebra, first, negate_form(algebra, first));
    case OP_MINIMUM:
    case OP_MAXIMUM:
        return (mnemonic->operation == OP_MINIMUM ? make_minimum : make_maximum)(
            algebra, extend_to_type(algebra, first, type), extend_to_type(algebra, second, type));
    case OP_AND:
        return make_and(algebra, first, second, type.width);
    case OP_OR:
        return make_or(algebra, first, second, type.width);
    case OP_XOR:
        return make_xor(algebra, first, second, type.width);
    case OP_NOT:
        return add_constant(algebra, negate_form(algebra, first), type.width == 1 ? 1 : -1);
    case OP_SHIFT_LEFT:
        return make_product(algebra, first,
                            make_power(algebra, make_extension(algebra, second, 32, false)));
    case OP_SHIFT_RIGHT:
        return make_right_shift(algebra, extend_to_type(algebra, first, type),
                                make_extension(algebra, second, 32, false));
    case OP_EXTRACT_BITS:
        return extract_bits(algebra, sources, type);
    case OP_INSERT_BITS:
        return insert_bits(algebra, sources, type.width);
    case OP_CONVERT:
        return convert_integer(algebra, computation);
    default:
        return nullptr;
    }
}

void compute_results(struct algebra *algebra, struct computation *computation)
{
    if (computation->mnemonic->operation == OP_MOVE)
        compute_move(algebra, computation);
    else if (computation->mnemonic->operation == OP_COMPARE)
        compute_comparison(algebra, computation);
    else if (computation->result_count == 1)
        computation->results[0] = compute_result(algebra, computation);
}
