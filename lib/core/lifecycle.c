#include "lifecycle.h"

#include "backend.h"
#include "check.h"
#include "temporary.h"

#include <errno.h>

void sl_set_backend(struct call *call, const struct backend *backend, slip_exec exec)
{
    call->backend = backend;
    call->exec = exec;
    backend->open(call);
}

struct call *sl_begin(struct call *call, const struct backend *backend, slip_exec exec,
                      const char *name)
{
    call->saved_errno = errno;
    call->name = name;
    if (exec.allocator && !(exec.allocator->allocate && exec.allocator->release))
        sl_fail(call, SLIP_BAD_ARGUMENT, "the allocator lacks a function");
    sl_set_backend(call, backend, exec);
    return call;
}

slip_status sl_end(struct call *call)
{
    sl_temporaries_release(call);
    call->backend->close(call);
    errno = call->saved_errno;
    return call->status;
}

static struct call *yield(struct call *call, void *address, slip_type type, int count)
{
    call->result = (struct result){.address = address, .type = type, .count = count};
    if (!failed(call) && sl_check_address(call, "the result", address, &type))
        call->backend->route_result(call);
    return call;
}

struct call *sl_yield_value(struct call *call, const slip_range *result)
{
    if (!sl_check_type(call, "the result", &result->type) ||
        !sl_check_writable(call, "the result", result) ||
        !sl_check_length(call, "the result", result, 1))
        return call;
    return yield(call, result->as.memory.data, result->type, 1);
}

struct call *sl_yield_positions(struct call *call, int64_t *positions, int count)
{
    return yield(call, positions, slip_scalar(SLIP_I64), count);
}

struct call *sl_yield_answer(struct call *call, bool *answer)
{
    return yield(call, answer, slip_scalar(SLIP_BOOL), 1);
}
