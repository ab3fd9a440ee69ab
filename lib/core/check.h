/* Checks of a caller's arguments. Each fails the call with a message, and then returns false. */
#pragma once

#include "call.h"

enum { MAX_RANGE_DEPTH = 4, MAX_CAPTURES = 16 };

bool sl_check_type(struct call *call, const char *name, const slip_type *type);
bool sl_check_address(struct call *call, const char *name, const void *address,
                      const slip_type *type);
bool sl_check_value(struct call *call, const char *name, const slip_value *value);
bool sl_check_op(struct call *call, const char *name, const slip_op *op);
/* Everything about a range but whether the back end can reach it. */
bool sl_check_range(struct call *call, const char *name, const slip_range *range);
bool sl_check_length(struct call *call, const char *name, const slip_range *range, int64_t needed);
bool sl_check_writable(struct call *call, const char *name, const slip_range *range);
bool sl_check_converts(struct call *call, const char *name, const slip_type *from,
                       const slip_type *to);
bool sl_check_same_type(struct call *call, const char *name, const slip_type *a,
                        const slip_type *b);
bool sl_check_reach(struct call *call, const char *name, const void *address);
