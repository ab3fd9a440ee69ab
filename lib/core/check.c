#include "check.h"

#include "backend.h"
#include "temporary.h"
#include "types.h"

#include <inttypes.h>

bool sl_check_type(struct call *call, const char *name, const slip_type *type)
{
    if (!is_struct(type)) {
        slip_type known = slip_scalar(type->kind);

        if (known.size && type->size == known.size && type->alignment == known.alignment)
            return true;
        return sl_fail(call, SLIP_BAD_ARGUMENT, "%s has no valid type", name);
    }
    if (!type->name || !type->members || !type->size || __builtin_popcount(type->alignment) != 1)
        return sl_fail(call, SLIP_BAD_ARGUMENT, "the struct type of %s is incomplete", name);
    if (type->size > SLIP_LARGEST_TYPE || type->alignment > 16)
        return sl_fail(call, SLIP_BAD_ARGUMENT,
                       "%s, the type of %s, is larger than %d bytes or aligned to more than 16",
                       type->name, name, SLIP_LARGEST_TYPE);
    return true;
}

bool sl_check_address(struct call *call, const char *name, const void *address,
                      const slip_type *type)
{
    if (!address)
        return sl_fail(call, SLIP_BAD_ARGUMENT, "%s is a null pointer", name);
    if ((uintptr_t)address & (type->alignment - 1))
        return sl_fail(call, SLIP_BAD_ARGUMENT, "%s (%p) is misaligned for %s", name, address,
                       sl_type_name(type));
    return true;
}

static bool check_capturable(struct call *call, const char *name, const slip_value *value)
{
    if (!sl_check_type(call, name, &value->type))
        return false;
    if (value->is_pointer || !is_struct(&value->type))
        return true;
    return sl_check_address(call, name, value->as.address, &value->type);
}

bool sl_check_value(struct call *call, const char *name, const slip_value *value)
{
    if (value->is_pointer)
        return sl_fail(call, SLIP_TYPE_MISMATCH, "%s is a pointer, where a value is needed", name);
    return check_capturable(call, name, value);
}

bool sl_check_op(struct call *call, const char *name, const slip_op *op)
{
    if (!op->expression)
        return sl_fail(call, SLIP_BAD_ARGUMENT, "%s has no expression", name);
    if (op->capture_count < 0 || op->capture_count > MAX_CAPTURES)
        return sl_fail(call, SLIP_BAD_ARGUMENT, "%s has %d captures, and may have up to %d", name,
                       op->capture_count, MAX_CAPTURES);
    for (int i = 0; i < op->capture_count; i++) {
        if (!op->captures || !op->captures[i].name)
            return sl_fail(call, SLIP_BAD_ARGUMENT, "capture %d of %s has no name", i, name);
        if (!check_capturable(call, op->captures[i].name, &op->captures[i].value))
            return false;
    }
    return true;
}

static bool check_counting(struct call *call, const char *name, const slip_value *first,
                           const slip_value *step)
{
    if (is_struct(&first->type) || is_struct(&step->type))
        return sl_fail(call, SLIP_TYPE_MISMATCH, "%s counts in a struct", name);
    if (is_floating(&step->type) && !is_floating(&first->type))
        return sl_fail(call, SLIP_TYPE_MISMATCH, "%s counts from an integer by a floating step",
                       name);
    return sl_check_value(call, name, first) && sl_check_value(call, name, step);
}

/* Leaves out the source of a transformed range. */
static bool check_layer(struct call *call, const char *name, const slip_range *range)
{
    if (!sl_check_type(call, name, &range->type))
        return false;
    if (range->length < 0)
        return sl_fail(call, SLIP_BAD_ARGUMENT,
                       "%s has a negative length, or is a slice outside its range", name);
    switch (range->kind) {
    case SLIP_IN_MEMORY:
        return !range->length || sl_check_address(call, name, range->as.memory.data, &range->type);
    case SLIP_COUNTING:
        return check_counting(call, name, &range->as.counting.first, &range->as.counting.step);
    case SLIP_CONSTANT:
        return sl_check_value(call, name, &range->as.constant);
    case SLIP_TRANSFORMED:
        if (!range->as.transformed.source)
            return sl_fail(call, SLIP_BAD_ARGUMENT, "the source of %s is a null pointer", name);
        return sl_check_op(call, name, &range->as.transformed.op) &&
               sl_check_length(call, name, range->as.transformed.source,
                               range->start + range->length);
    }
    return sl_fail(call, SLIP_BAD_ARGUMENT, "%s is no valid range", name);
}

bool sl_check_range(struct call *call, const char *name, const slip_range *range)
{
    for (int depth = 0; depth <= MAX_RANGE_DEPTH; depth++) {
        if (!check_layer(call, name, range))
            return false;
        if (range->kind != SLIP_TRANSFORMED)
            return true;
        range = range->as.transformed.source;
    }
    return sl_fail(call, SLIP_BAD_ARGUMENT, "%s is transformed more than %d times", name,
                   MAX_RANGE_DEPTH);
}

bool sl_check_length(struct call *call, const char *name, const slip_range *range, int64_t needed)
{
    if (needed < 0)
        return sl_fail(call, SLIP_BAD_ARGUMENT, "the number of elements is negative");
    if (range->length < needed)
        return sl_fail(call, SLIP_TOO_SHORT, "%s has %" PRId64 " elements, and needs %" PRId64,
                       name, range->length, needed);
    return true;
}

bool sl_check_writable(struct call *call, const char *name, const slip_range *range)
{
    if (range->kind != SLIP_IN_MEMORY)
        return sl_fail(call, SLIP_BAD_ARGUMENT, "%s is a computed range, and cannot be written",
                       name);
    if (range->as.memory.stride == 0 && range->length > 1)
        return sl_fail(call, SLIP_BAD_ARGUMENT, "%s has a stride of 0, and cannot be written",
                       name);
    return true;
}

bool sl_check_same_type(struct call *call, const char *name, const slip_type *a, const slip_type *b)
{
    if (!sl_check_type(call, name, a) || !sl_check_type(call, name, b))
        return false;
    return sl_same_type(a, b) || sl_fail(call, SLIP_TYPE_MISMATCH, "%s: %s does not match %s", name,
                                         sl_type_name(a), sl_type_name(b));
}

bool sl_check_converts(struct call *call, const char *name, const slip_type *from,
                       const slip_type *to)
{
    return (!is_struct(from) && !is_struct(to)) || sl_check_same_type(call, name, from, to);
}

bool sl_check_reach(struct call *call, const char *name, const void *address)
{
    return sl_is_temporary(call, address) || call->backend->check_reach(call, name, address);
}
