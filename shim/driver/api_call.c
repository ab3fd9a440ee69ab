#include "api_call.h"

#include "api.h"

CUresult call_driver_directly(const struct api_call *call)
{
    return raw_call_invoke(call->raw, call->target);
}

static CUresult invoke_unlocked(const struct api_call *call, const struct raw_call *raw)
{
    context_release(call->context);

    CUresult result = raw_call_invoke(raw, call->target);

    context_reacquire(call->context);
    return result;
}

CUresult call_driver(const struct api_call *call)
{
    return invoke_unlocked(call, call->raw);
}

CUresult call_driver_with_argument(const struct api_call *call, int index, uintptr_t value)
{
    struct raw_call changed = *call->raw;

    changed.registers[index] = value;
    return invoke_unlocked(call, &changed);
}

CUresult call_driver_on_stream(const struct api_call *call, CUstream stream, bool should_wait)
{
    struct raw_call changed = *call->raw;

    changed.registers[call->async_stream_index] = (uintptr_t)stream;
    context_release(call->context);

    CUresult result = raw_call_invoke(&changed, call->async_target);

    if (result == CUDA_SUCCESS && should_wait)
        result = driver.cuStreamSynchronize(stream);
    context_reacquire(call->context);
    return result;
}
