#include "bounce.h"

#include "base/tuning.h"
#include "driver/api.h"
#include "stream/idle.h"

#include <string.h>

#define SLOT_COUNT 64

bool bounce_prepare(struct context *context, const struct transfer *transfer)
{
    struct bounce_buffer *buffer = context->bounce;

    if (transfer->direction != DEVICE_TO_HOST || !transfer->size ||
        transfer->size > BOUNCE_SLOT_BYTES)
        return false;
    if (resource_is_due(&buffer->resource, 1, BOUNCE_COST_COPIES)) {
        if (wait_until_idle(context))
            resource_set_result(&buffer->resource,
                                driver.cuMemHostAlloc((void **)&buffer->slots,
                                                      SLOT_COUNT * sizeof *buffer->slots,
                                                      0) == CUDA_SUCCESS);
        else
            resource_postpone(&buffer->resource);
    }
    return resource_is_ready(&buffer->resource) && buffer->busy_slots != UINT64_MAX;
}

CUresult bounce_download(struct context *context, const struct transfer *transfer, CUstream stream)
{
    struct bounce_buffer *buffer = context->bounce;
    int index = __builtin_ctzll(~buffer->busy_slots);
    char *slot = buffer->slots[index];

    buffer->busy_slots |= (uint64_t)1 << index;
    context_release(context);

    CUresult result = driver.cuMemcpyDtoHAsync(slot, transfer->device, transfer->size, stream);

    if (result == CUDA_SUCCESS)
        result = driver.cuStreamSynchronize(stream);
    if (result == CUDA_SUCCESS)
        memcpy(transfer->host, slot, transfer->size);
    context_reacquire(context);
    buffer->busy_slots &= ~((uint64_t)1 << index);
    return result;
}
