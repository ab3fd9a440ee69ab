/* The start and the end of a call, and the destination of its result. */
#pragma once

#include "call.h"

/* A null name is for calls that are no algorithm, which the observer does not see. */
struct call *sl_begin(struct call *call, const struct backend *backend, slip_exec exec,
                      const char *name);
/* Sets the back end and the policy of a call that has done nothing yet. */
void sl_set_backend(struct call *call, const struct backend *backend, slip_exec exec);
slip_status sl_end(struct call *call);

/* Each names where the result goes, and returns the call. */
struct call *sl_yield_value(struct call *call, const slip_range *result);
struct call *sl_yield_positions(struct call *call, int64_t *positions, int count);
struct call *sl_yield_answer(struct call *call, bool *answer);

static inline struct call *yield_number(struct call *call, int64_t *number)
{
    return sl_yield_positions(call, number, 1);
}
