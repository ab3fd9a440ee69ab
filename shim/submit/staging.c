#include "staging.h"

#include "base/hazards.h"
#include "estimate.h"
#include "memory/pointer_scan.h"
#include "stream/queue_depth.h"
#include "submit.h"
#include "sync/deferred.h"
#include "synchronize.h"
#include "transfer/gather.h"
#include "transfer/helper_kernels.h"
#include "transfer/inline_copy.h"
#include "transfer/pipeline.h"
#include "transfer/redirect.h"

/* The largest upload whose source the driver may read during the call. */
#define MAX_EAGER_UPLOAD KIB(64)

/* A 2D or 3D copy states the memory type of each endpoint, and the driver may refuse a wrong one.
 */
static bool has_memory_type(struct typed_address typed, CUmemorytype type)
{
    return typed.type == type || typed.type == CU_MEMORYTYPE_UNIFIED;
}

/* Returns false if the driver may refuse the rows. Rows without gaps make a linear copy. */
static bool add_rows(struct transfer *transfer, const struct copy_request *request)
{
    const struct copy_rows *rows = request->rows;
    bool is_upload = transfer->direction == HOST_TO_DEVICE;

    if (!rows || !has_memory_type(is_upload ? request->from : request->to, CU_MEMORYTYPE_HOST) ||
        !has_memory_type(is_upload ? request->to : request->from, CU_MEMORYTYPE_DEVICE))
        return false;
    transfer->size = rows->width * rows->count;
    if (rows->to_pitch == rows->width && rows->from_pitch == rows->width)
        return true;
    transfer->width = rows->width;
    transfer->host_pitch = is_upload ? rows->from_pitch : rows->to_pitch;
    transfer->device_pitch = is_upload ? rows->to_pitch : rows->from_pitch;
    return pipeline_suits(transfer); /* nothing else handles gaps */
}

static size_t get_extent(const struct transfer *transfer, size_t pitch)
{
    return transfer_get_distance(transfer, pitch, transfer->size - 1) + 1;
}

/* An async copy may be made during the call only where the driver would stage it then too. */
static bool can_be_staged(const struct api_call *call, const struct transfer *transfer,
                          const struct endpoint *host, const struct endpoint *device)
{
    bool is_pageable = !host->allocation.size;

    return transfer->size && host->side == SIDE_HOST && host->address &&
           endpoint_is_in_device_allocation(device, get_extent(transfer, transfer->device_pitch)) &&
           (!call_takes_stream(call) || (is_pageable && !has_pageable_access())) &&
           (is_pageable || allocation_contains(&host->allocation, host->address,
                                               get_extent(transfer, transfer->host_pitch)));
}

/* Returns whether we may stage the copy, which `transfer` then describes. */
static bool describe_transfer(const struct api_call *call, const struct copy *copy,
                              struct transfer *transfer)
{
    const struct context *context = call->context;
    bool is_upload = copy->from.side == SIDE_HOST;
    const struct endpoint *host = is_upload ? &copy->from : &copy->to;
    const struct endpoint *device = is_upload ? &copy->to : &copy->from;

    *transfer = (struct transfer){.direction = is_upload ? HOST_TO_DEVICE : DEVICE_TO_HOST,
                                  .host = (char *)host->address,
                                  .device = device->address,
                                  .size = copy->request->size,
                                  .sequence = get_last_sequence(context),
                                  .is_context_idle = count_unsynchronized_streams(context) == 0 &&
                                                     context_is_drained(context)};
    return (copy->request->is_linear || add_rows(transfer, copy->request)) &&
           can_be_staged(call, transfer, host, device);
}

static CUresult submit_transfer(struct api_call *call, const struct operation *operation)
{
    CUresult result = submit_operation(call, operation);

    pipeline_note_result(call->context, &operation->transfer, result);
    return result;
}

static void estimate_staging(struct api_call *call, size_t size, const struct operation *operation)
{
    if (size <= MAX_INLINE_COPY_BYTES && process.settings.batch)
        estimate_note_gain(call, GAIN_INLINE_COPY);
    else if (pipeline_suits(&operation->transfer))
        estimate_note_gain(call, GAIN_PIPELINE);
}

/* Driver 580 reads a small pinned source at once if the stream itself is idle, though the legacy
 * stream's rules put a kernel that writes it first. A program does not notice while the kernel is
 * short, and buffering it would expose the race. An event turns those rules into a wait. */
static void join_coupled_work(struct context *context, const struct operation *operation)
{
    struct stream *stream = operation->stream;
    uint64_t coupled_work = get_last_coupled_work(context, stream);

    if (coupled_work <= stream->joined_work || !context_may_optimize(context) ||
        stream_has_deep_queue(stream) || redirect_applies_to(context, operation) ||
        !(any_stream_has_unsynchronized(context, REASON_HOST_WORK) ||
          any_stream_has_unsynchronized(context, REASON_HOST_COPY)))
        return;
    if (join_streams(context, stream, stream))
        stream->joined_work = coupled_work;
}

/* A helper kernel's upload reads its source during the call. Only the driver's refreshes the GPU's
 * cache of tensor maps. */
static bool may_upload_by_kernel(const struct stream *stream)
{
    return !stream_has_unsynchronized(stream, REASON_HOST_COPY) &&
           !stream_has_unsynchronized(stream, REASON_HOST_WORK) &&
           !hazard_is_set(HAZARD_TENSOR_MAPS);
}

/* Returns whether a helper kernel has taken the upload, with the call's result in `result`. */
static bool try_upload_by_kernel(struct api_call *call, struct stream *stream,
                                 const struct transfer *upload, const struct endpoint *source,
                                 CUresult *result)
{
    struct context *context = call->context;
    bool is_slow_to_read = source->allocation.flags & CU_MEMHOSTALLOC_WRITECOMBINED;
    enum gather_result gathered = gather_suits(upload->size) && !is_slow_to_read
                                      ? gather_upload(context, stream, upload)
                                      : GATHER_REFUSED;

    if (gathered == GATHER_REFUSED &&
        !inline_upload(context, stream, upload->device, upload->host, upload->size))
        return false;
    if (call_takes_stream(call) || gathered == GATHER_DEFERRED)
        return true;
    *result = synchronize_implicitly(call, stream);
    if (gathered == GATHER_UNSYNCHRONIZED)
        gather_note_wait(context);
    return true;
}

CUresult stage_upload(struct api_call *call, const struct copy *copy, struct operation *operation)
{
    struct context *context = call->context;
    struct stream *stream = operation->stream;
    struct transfer upload;
    CUresult result = CUDA_SUCCESS;
    bool is_pageable = !copy->from.allocation.size;
    bool is_staged = describe_transfer(call, copy, &upload);

    if (is_staged && !upload.width && may_upload_by_kernel(stream) &&
        try_upload_by_kernel(call, stream, &upload, &copy->from, &result))
        return result;

    /* The pipeline waits for earlier work, which an async upload need not. */
    if (is_staged && is_pageable &&
        (operation->blocks_host || !count_unsynchronized_streams(context)))
        operation->transfer = upload;
    if (is_staged)
        estimate_staging(call, upload.size, operation);
    if (!is_pageable && !operation->blocks_host && copy->request->size <= MAX_EAGER_UPLOAD)
        join_coupled_work(context, operation);
    return submit_transfer(call, operation);
}

CUresult stage_download(struct api_call *call, const struct copy *copy, struct operation *operation)
{
    struct transfer download;

    if (!describe_transfer(call, copy, &download))
        return submit_operation(call, operation);
    if (!copy->to.allocation.size)
        operation->transfer = download;
    estimate_staging(call, download.size, operation);
    if (inline_download(call->context, operation->stream, download.host, download.device,
                        download.size))
        return CUDA_SUCCESS;
    return submit_transfer(call, operation);
}
