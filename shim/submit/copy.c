#include "copy.h"

#include "base/hazards.h"
#include "copy_routing.h"
#include "cross_context.h"
#include "driver/context_table.h"
#include "memory/reach.h"
#include "pool/pool.h"
#include "staging.h"
#include "submit.h"
#include "sync/overlap.h"
#include "transfer/fill.h"

/* The driver has to refuse a copy of freed memory, so the pool returns that first. */
static struct endpoint locate_endpoint(struct context *context, struct typed_address typed)
{
    struct endpoint endpoint = endpoint_locate(typed);

    if (!endpoint.allocation.is_cached || endpoint.allocation.context != context)
        return endpoint;
    pool_evict(context, endpoint.allocation.start);
    return endpoint_locate(typed);
}

static void add_access(const struct endpoint *endpoint, struct access_set *accesses)
{
    if (endpoint->side == SIDE_DEVICE && endpoint->allocation.size)
        access_set_add(accesses, endpoint->allocation.serial);
    else if (endpoint->side == SIDE_DEVICE)
        access_set_fill(accesses); /* any kernel can access a variable or an array */
}

/* Follows "API synchronization behavior" in the driver's manual. */
static void describe_copy(const struct api_call *call, const struct copy *copy,
                          struct operation *operation)
{
    bool is_blocking = !call_takes_stream(call);
    bool is_download = copy->from.side == SIDE_DEVICE && copy->to.side == SIDE_HOST;
    bool is_upload = copy->from.side == SIDE_HOST && copy->to.side == SIDE_DEVICE;

    operation->is_redirectable = call->async_target;
    add_access(&copy->to, &operation->accesses);
    add_access(&copy->from, &operation->accesses);
    if (copy->to.side == SIDE_DEVICE && copy->from.side <= SIDE_DEVICE)
        return;

    operation->writes_host = copy->to.side != SIDE_DEVICE;
    operation->blocks_host = is_blocking;
    operation->synchronizes = is_blocking && is_download && copy->request->size;
    if (!is_download && !is_upload)
        operation->reason = REASON_HOST_WORK;
    else if (!is_blocking)
        operation->reason = REASON_HOST_COPY;
}

/* Only what the driver is sure to accept. */
static bool may_be_buffered(const struct copy *copy)
{
    const struct copy_request *request = copy->request;

    if (!process.settings.batch || !request->is_linear || !request->size ||
        request->size > MAX_BUFFERED_COPY ||
        !endpoint_is_in_device_allocation(&copy->to, request->size))
        return false;
    if (copy->from.side == SIDE_NONE)
        return request->to.address % request->value_bytes == 0;
    return !hazard_is_set(HAZARD_TENSOR_MAPS) && request->to.type != CU_MEMORYTYPE_HOST &&
           request->from.type != CU_MEMORYTYPE_HOST &&
           endpoint_is_in_device_allocation(&copy->from, request->size);
}

/* Earlier work, also another context's, may yet write the source. Reading managed or write-combined
 * memory is slow. */
static bool can_read_source(const struct api_call *call, const struct endpoint *from)
{
    if (from->side != SIDE_HOST || process.capture_count ||
        from->allocation.flags & CU_MEMHOSTALLOC_WRITECOMBINED)
        return false;
    return !call_takes_stream(call) ||
           (call->context && !any_stream_has_unsynchronized(call->context, REASON_HOST_WORK));
}

static CUresult submit_device_copy(struct api_call *call, const struct copy *copy,
                                   struct operation operation)
{
    const struct copy_request *request = copy->request;
    union node_buffer buffer;

    if (copy->from.side == SIDE_NONE) {
        buffer.node =
            node_make_memset(copy->to.address, request->value, request->value_bytes, request->size);
        fill_convert_memset(call->context, operation.stream, &buffer);
    } else {
        buffer.node = node_make_copy(copy->to.address, copy->from.address, request->size);
    }
    operation.node = &buffer.node;
    operation.kernel = node_get_kernel_handle(operation.node);
    return submit_operation(call, &operation);
}

/* The driver makes the call as it is, since SYNC_MEMOPS changes when it returns. */
static CUresult submit_shared_copy(struct api_call *call, struct operation operation)
{
    if (operation.reason != REASON_HOST_COPY)
        operation.reason = REASON_SHARED_WORK;
    operation.is_redirectable = false;
    return submit_operation(call, &operation);
}

static CUresult submit_private_copy(struct api_call *call, const struct copy *copy,
                                    struct operation operation)
{
    if (copy->from.side == SIDE_HOST)
        return stage_upload(call, copy, &operation);
    if (copy->to.side == SIDE_HOST)
        return stage_download(call, copy, &operation);
    if (may_be_buffered(copy) && stream_is_alone(call->context, operation.stream))
        return submit_device_copy(call, copy, operation);
    return submit_operation(call, &operation);
}

/* A copy of several rows counts for its whole allocation. */
static bool add_endpoint(const struct context *context, const struct copy_request *request,
                         const struct endpoint *endpoint, bool is_written,
                         struct footprint *footprint)
{
    const struct allocation *allocation = &endpoint->allocation;
    struct byte_range range = {allocation->start, allocation->start + allocation->size};

    if (endpoint->side != SIDE_DEVICE)
        return endpoint->side != SIDE_MANAGED;
    if (request->is_linear)
        range = (struct byte_range){endpoint->address, endpoint->address + request->size};
    return range.start < range.end &&
           footprint_add_within(footprint, range, is_written, allocation, context);
}

/* The footprint leaves out an endpoint in host memory. */
static bool find_footprint(const struct context *context, const struct copy *copy,
                           struct footprint *footprint)
{
    footprint_clear(footprint);
    return (copy->to.side == SIDE_DEVICE || copy->from.side == SIDE_DEVICE) &&
           add_endpoint(context, copy->request, &copy->to, true, footprint) &&
           add_endpoint(context, copy->request, &copy->from, false, footprint);
}

static CUresult submit_local_copy(struct api_call *call, const struct copy *copy,
                                  struct stream *stream)
{
    struct operation operation = {.stream = stream};
    struct footprint footprint;

    describe_copy(call, copy, &operation);
    if (copy->to.is_shared || copy->from.is_shared)
        return submit_shared_copy(call, operation);

    bool may_move = routing_applies_to(call, stream);

    if (overlap_needs_footprints(call->context) && find_footprint(call->context, copy, &footprint))
        operation.footprint = &footprint;

    struct operation moved = operation;

    if (may_move && routing_begin(call, copy, &moved)) {
        CUresult result = submit_private_copy(call, copy, moved);

        if (routing_end(call, &moved, &result))
            return result;
    }
    /* The host learns from such a call that earlier work has finished. */
    if (operation.blocks_host)
        operation.footprint = nullptr;
    return submit_private_copy(call, copy, operation);
}

static bool crosses_contexts(const struct context *context, const struct copy *copy)
{
    return copy->request->is_peer ||
           (has_several_contexts() && (endpoint_may_be_foreign(&copy->to, context) ||
                                       endpoint_may_be_foreign(&copy->from, context)));
}

/* The barrier of a pooled free would not cover the other context's copy. */
static CUresult submit_peer_copy(struct api_call *call, const struct copy *copy)
{
    allocation_note_peer_copy(copy->to.address);
    allocation_note_peer_copy(copy->from.address);
    return submit_across_contexts(call, call_get_stream(call));
}

static enum copy_kind classify_copy(const struct copy *copy)
{
    enum memory_side from = copy->from.side, to = copy->to.side;

    if (from == SIDE_NONE)
        return COPY_KIND_MEMSET;
    if (to == SIDE_DEVICE && from != SIDE_MANAGED)
        return from == SIDE_HOST ? COPY_KIND_UPLOAD : COPY_KIND_ON_DEVICE;
    return from == SIDE_DEVICE && to == SIDE_HOST ? COPY_KIND_DOWNLOAD : COPY_KIND_OTHER;
}

CUresult submit_copy(struct api_call *call, const struct copy_request *request)
{
    struct stream *stream = track_stream_for_work(call, call_get_stream(call));

    call->span.kind = SPAN_COPY;
    call->span.stream = call_get_stream(call);
    call->span.amount = request->size;
    call->span.copy_kind = COPY_KIND_OTHER;
    call->span.follows_work = stream && (count_unsynchronized_streams(call->context) ||
                                         !context_is_drained(call->context));
    if (!process_is_active())
        return submit_across_contexts(call, nullptr);

    struct copy copy = {request, locate_endpoint(call->context, request->to),
                        locate_endpoint(call->context, request->from)};

    call->span.copy_kind = classify_copy(&copy);

    bool is_upload = copy.from.side >= SIDE_HOST && copy.to.side == SIDE_DEVICE;
    bool is_local = stream && !crosses_contexts(call->context, &copy);
    const void *source = is_upload && is_local && can_read_source(call, &copy.from)
                             ? (const void *)copy.from.address
                             : nullptr;
    CUresult result =
        is_local ? submit_local_copy(call, &copy, stream) : submit_peer_copy(call, &copy);

    /* Afterwards, when the driver has accepted the source. */
    if (result == CUDA_SUCCESS && is_upload)
        reach_note_upload(source, request->size, copy.to.allocation.size);
    return result;
}
