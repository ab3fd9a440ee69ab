#include "stream.h"

#include "context.h"
#include "core/check.h"
#include "driver.h"
#include "memory.h"
#include "slots.h"

void sl_stream_open(struct call *call)
{
    if (!failed(call) && sl_driver_load(call))
        sl_context_find(call);
}

/* Asked as late as possible: after a launch, it costs the call nothing. */
bool sl_is_capturing(struct call *call)
{
    CUstreamCaptureStatus status;

    if (call->capture == CAPTURE_UNKNOWN && call->context &&
        DRIVER(call, cuStreamIsCapturing, call->exec.stream, &status))
        call->capture = status == CU_STREAM_CAPTURE_STATUS_NONE ? CAPTURE_OFF : CAPTURE_ON;
    return call->capture == CAPTURE_ON;
}

void sl_stream_route_result(struct call *call)
{
    enum memory memory = sl_memory_at(call, call->result.address);

    if (memory == MEMORY_OTHER_DEVICE)
        sl_check_reach(call, "the result", call->result.address);
    if (memory == MEMORY_DEVICE)
        call->exec.nosync = true;
    if (memory != MEMORY_PAGEABLE && memory != MEMORY_PINNED)
        return;
    if (sl_is_capturing(call))
        sl_fail(call, SLIP_BAD_ARGUMENT,
                "a result in host memory needs a wait, and the stream is being captured");
    if (!failed(call))
        call->result.slot = sl_slot_take(call);
}

void sl_stream_await_result(struct call *call)
{
    struct result *result = &call->result;
    size_t size = (size_t)result->type.size * result->count;

    if (!result->slot)
        return;
    /* After a fault, a slot may hold part of a result, and is of no more use. */
    if (!call->awaits_post || sl_slot_await(call, result->slot, result->address, size))
        sl_slot_give_back(call, result->slot);
    result->slot = NULL;
    call->awaits_post = false;
}

void sl_stream_copy(struct call *call, void *to, const void *from, size_t size)
{
    if (!failed(call) && size > 0 &&
        DRIVER(call, cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, size, call->exec.stream))
        call->has_queued_writes = true;
}

void sl_stream_close(struct call *call)
{
    sl_stream_await_result(call);
    if (call->has_queued_writes && !call->exec.nosync && !sl_is_capturing(call))
        DRIVER(call, cuStreamSynchronize, call->exec.stream);
}
