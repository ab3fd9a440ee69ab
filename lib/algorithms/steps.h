/* Steps that several families of algorithms share. */
#pragma once

#include "core/check.h"
#include "core/lifecycle.h"
#include "core/run.h"
#include "core/temporary.h"
#include "core/types.h"
#include "cuda/backend.h"
#include "host/backend.h"

/* Needs the policy in scope as exec. The call lives until the end of the enclosing block. */
#define BEGIN(name)                                                                                \
    sl_begin(&(struct call){0}, exec.on_device ? &sl_device_backend : &sl_host_backend, exec, name)

/* Copies all of in, converting it. The back end must reach both. */
void sl_assign(struct call *call, const slip_range *in, const slip_range *out);
/* A contiguous temporary copy. */
slip_range sl_stash(struct call *call, const char *name, const slip_range *range);
void sl_gather(struct call *call, const slip_range *map, const slip_range *in,
               const slip_range *out);
slip_range sl_first_n(struct call *call, const char *name, const slip_range *range, int64_t n);
slip_range sl_element(struct call *call, const slip_range *range, int64_t index);

/* The predicate that an element of the range equals the value. */
#define EQUALS(range, value) sl_equals(call, &(range), &(slip_capture){"value", value})
slip_op sl_equals(struct call *call, const slip_range *range, const slip_capture *value);

/* Helpers that define TESTED as what the predicate sees: the stencil if bound, or else in. */
#define DEFINE_TESTED                                                                              \
    "#ifdef HAS_stencil\n#define TESTED it.stencil\n#else\n#define TESTED it.in\n#endif\n"

static inline struct binding tests_either(const slip_op *pred, const slip_range *in,
                                          const slip_range *stencil)
{
    return tests("pred", pred, stencil ? &stencil->type : &in->type, NULL);
}

static inline struct binding compares(const char *name, const slip_op *op, const slip_range *range)
{
    return tests(name, op, &range->type, &range->type);
}

static inline struct binding sums_in(const slip_op *op, const slip_type *type)
{
    return applies("op", op, type, type, type);
}

static inline const slip_type *type_if_any(const slip_range *range)
{
    return range ? &range->type : NULL;
}

#define COMBINE_VALUES "sum.value[0] = op(x.value[0], y.value[0]);"
#define YIELD_KEPT "result[0] = kept;"

/* Whether element i starts a run of equal keys. */
#define IS_HEAD "(i == 0 || !equal(it.keys_beside, it.keys))"
