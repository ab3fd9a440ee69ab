/* Questions about types and ranges. */
#pragma once

#include <slip/types.h>

/* As generated code and messages spell it. */
const char *sl_type_name(const slip_type *type);
bool sl_same_type(const slip_type *a, const slip_type *b);

static inline bool is_struct(const slip_type *type)
{
    return type->kind == SLIP_STRUCTURE;
}

static inline bool is_floating(const slip_type *type)
{
    return type->kind == SLIP_F32 || type->kind == SLIP_F64;
}

static inline bool is_signed_integer(const slip_type *type)
{
    return type->kind == SLIP_I8 || type->kind == SLIP_I16 || type->kind == SLIP_I32 ||
           type->kind == SLIP_I64;
}

static inline bool is_contiguous(const slip_range *range)
{
    return range->kind == SLIP_IN_MEMORY && range->as.memory.stride == 1;
}

void *sl_element_address(const slip_range *range, int64_t index);

/* Whether reading one range could see what is written to the other. Both have been checked. */
bool sl_ranges_overlap(const slip_range *read, const slip_range *written);
