/* Runs a range program. A value that overflows, or is not known, is infinite, whatever its sign. */
#include "program.h"
#include "summary.h"

#include <string.h>

constexpr int64_t INFINITE = INT64_MAX;

/* The bound for code that a launch does not reach. It is below any negated address. */
constexpr int64_t UNREACHED = -((int64_t)1 << 58);

static int64_t read_argument(const unsigned char *arguments, struct program_argument argument)
{
    union {
        int64_t bits64;
        int32_t bits32;
        int16_t bits16;
        int8_t bits8;
    } value;
    const unsigned char *source = arguments + argument.offset;
    switch (argument.size) {
    case 8:
        memcpy(&value.bits64, source, 8);
        return value.bits64;
    case 4:
        memcpy(&value.bits32, source, 4);
        return value.bits32;
    case 2:
        memcpy(&value.bits16, source, 2);
        return value.bits16;
    default:
        memcpy(&value.bits8, source, 1);
        return value.bits8;
    }
}

static inline int64_t evaluate_sum(const struct program_term **cursor, const int64_t *slots)
{
    const struct program_term *term = *cursor;
    const struct program_term *last = term + term->slot;
    int64_t sum = term->coefficient;
    bool is_infinite = false;
    while (term++ < last) {
        int64_t value = slots[term->slot];
        is_infinite |= value == INFINITE;
        is_infinite |= __builtin_mul_overflow(value, term->coefficient, &value);
        is_infinite |= __builtin_add_overflow(sum, value, &sum);
    }
    *cursor = last + 1;
    return is_infinite ? INFINITE : sum;
}

static int64_t get_maximum(int64_t first, int64_t second)
{
    return first > second ? first : second;
}

static int64_t multiply(int64_t first, int64_t second)
{
    int64_t product;
    return __builtin_mul_overflow(first, second, &product) ? INFINITE : product;
}

/* Returns an upper bound of `sign` times the product of two limits, which can be infinite. */
static int64_t multiply_limits(int64_t first, int64_t second, int sign)
{
    if (first == 0 || second == 0)
        return 0;
    int64_t product = first == INFINITE || second == INFINITE ? INFINITE : multiply(first, second);
    if (product != INFINITE && product != INT64_MIN)
        return sign * product;
    return ((first < 0) == (second < 0)) == (sign > 0) ? INFINITE : UNREACHED;
}

static bool is_empty(int64_t upper, int64_t negated)
{
    return upper != INFINITE && negated != INFINITE && upper <= ~negated;
}

/* No thread has a factor in an empty interval, so any result is valid for one. */
static int64_t bound_product(const int64_t *limits)
{
    if (is_empty(limits[0], limits[1]) || is_empty(limits[2], limits[3]))
        return 0;
    return get_maximum(get_maximum(multiply_limits(limits[0], limits[2], 1),
                                   multiply_limits(limits[1], limits[3], 1)),
                       get_maximum(multiply_limits(limits[0], limits[3], -1),
                                   multiply_limits(limits[1], limits[2], -1)));
}

static int64_t bound_quotient(int64_t dividend, int64_t largest_divisor, int64_t negated_divisor)
{
    if (dividend == INFINITE || negated_divisor >= 0 || negated_divisor == INT64_MIN)
        return INFINITE;
    if (dividend >= 0)
        return dividend / -negated_divisor;
    return largest_divisor > 0 && largest_divisor != INFINITE ? dividend / largest_divisor : 0;
}

static int64_t extend_bits(int64_t value, struct program_step step)
{
    unsigned shift = 64 - step.width;
    uint64_t high_bits = (uint64_t)value << shift;
    if (step.is_signed)
        return (int64_t)high_bits >> shift;
    return high_bits >> shift > INT64_MAX ? INFINITE : (int64_t)(high_bits >> shift);
}

static int64_t divide(enum atom_kind kind, int64_t dividend, int64_t divisor)
{
    if (divisor == 0 || dividend == INT64_MIN)
        return INFINITE;
    if (kind == ATOM_REMAINDER)
        return dividend % divisor;
    return dividend / divisor - (kind == ATOM_FLOOR && dividend % divisor < 0);
}

/* For operands that are finite. */
static int64_t evaluate_function(struct program_step step, int64_t first, int64_t second)
{
    switch (step.kind) {
    case ATOM_EXTEND:
    case ATOM_LOW_BITS:
        return extend_bits(first, step);
    case ATOM_PRODUCT:
        return multiply(first, second);
    case ATOM_FLOOR:
    case ATOM_QUOTIENT:
    case ATOM_REMAINDER:
        return divide(step.kind, first, second);
    case ATOM_MINIMUM:
        return first < second ? first : second;
    case ATOM_AND:
        return first & second;
    case ATOM_XOR:
        return first ^ second;
    case ATOM_POWER:
        return first < 63 ? (int64_t)1 << get_maximum(first, 0) : INFINITE;
    case ATOM_NOT_POSITIVE:
        return first <= 0;
    case ATOM_IS_ZERO:
        return extend_bits(first, step) == 0;
    case ATOM_SUM:
        return first;
    case ATOM_NONZERO_BOUND:
        return first == 0 ? -1 : first;
    case ATOM_INDUCTIVE:
        return second <= first ? first : INFINITE;
    case ATOM_FILL_BITS:
        return first > 0 ? (int64_t)(UINT64_MAX >> __builtin_clzll(first)) : 0;
    default:
        return INFINITE;
    }
}

static inline int64_t evaluate_step(struct program_step step, const int64_t *operands)
{
    int64_t first = operands[0], second = operands[1];
    switch (step.kind) {
    case ATOM_CHECK:
        return first <= 0 ? 0 : INFINITE;
    case ATOM_LEAST:
        return first < second ? first : second;
    case ATOM_GREATEST:
        return get_maximum(first, second);
    case ATOM_IF_REACHED:
        return first >= 0 ? second : UNREACHED;
    case ATOM_PRODUCT_BOUND:
        return bound_product(operands);
    case ATOM_QUOTIENT_BOUND:
        return bound_quotient(first, second, operands[2]);
    case ATOM_SELECT:
        return first == INFINITE ? INFINITE : operands[first != 0 ? 1 : 2];
    default:
        return first == INFINITE || second == INFINITE ? INFINITE
                                                       : evaluate_function(step, first, second);
    }
}

/* A base that is not known is 0, which is in no allocation. */
static struct access_range make_range(int64_t base, int64_t bias, int64_t end_offset,
                                      int64_t negated_start_offset)
{
    struct access_range range = {.base = base != INFINITE ? (uint64_t)base + bias : 0};
    int64_t start, end, size;
    if (end_offset == INFINITE || negated_start_offset == INFINITE ||
        __builtin_add_overflow(end_offset, negated_start_offset, &size))
        return range;
    if (size <= 0)
        return (struct access_range){true, range.base, range.base, range.base};
    if (base == INFINITE || __builtin_sub_overflow(base, negated_start_offset, &start) ||
        __builtin_add_overflow(base, end_offset, &end) || start < 0)
        return range;
    return (struct access_range){true, start, end, range.base};
}

void summary_evaluate(const struct kernel_summary *summary, const struct launch_values *launch,
                      struct access_range *ranges)
{
    const struct range_program *program = summary->program;
    const struct program_term *cursor = program->terms;
    int64_t slots[MAX_SLOT_COUNT];
    int64_t *next_slot = slots + DIMENSION_SLOT_COUNT;
    for (unsigned axis = 0; axis < 3; axis++) {
        slots[axis] = launch->block[axis];
        slots[3 + axis] = launch->grid[axis];
    }
    for (unsigned index = 0; index < program->argument_count; index++)
        *next_slot++ = read_argument(launch->arguments, program->arguments[index]);
    for (unsigned index = 0; index < program->step_count; index++) {
        struct program_step step = program->steps[index];
        int64_t operands[MAX_ATOM_OPERANDS] = {};
        for (unsigned operand = 0; operand < step.operand_count; operand++)
            operands[operand] = evaluate_sum(&cursor, slots);
        *next_slot++ = evaluate_step(step, operands);
    }
    for (unsigned index = 0; index < summary->access_count; index++) {
        struct program_range range = program->ranges[index];
        int64_t base = evaluate_sum(&cursor, slots);
        int64_t end = range.has_bounds ? evaluate_sum(&cursor, slots) : INFINITE;
        int64_t negated_start = range.has_bounds ? evaluate_sum(&cursor, slots) : INFINITE;
        ranges[index] = make_range(base, range.bias, end, negated_start);
    }
}
