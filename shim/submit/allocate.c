#include "allocate.h"

#include "cross_context.h"
#include "default_pool.h"
#include "drain.h"
#include "driver/context_table.h"
#include "estimate.h"
#include "forward.h"
#include "graph/graph_cache.h"
#include "memory/reach.h"
#include "pool/pool.h"
#include "submit.h"
#include "sync/deferred.h"
#include "sync/scheduler.h"
#include "synchronize.h"

static bool is_tracked(const struct api_call *call)
{
    return call->context && process_is_active();
}

void record_allocation(struct allocation allocation)
{
    if (allocation.start && allocation.size && allocation_add(allocation))
        reach_note_allocation(&allocation);
}

/* `address` is where the program expects its pointer. Returns false if the driver has to allocate.
 */
static bool allocate_from_pool(struct context *context, void *address, struct allocation *request)
{
    scheduler_note_allocation(context);
    if (!pool_take(context, request)) {
        flush_batch(context); /* the driver's allocation takes longer than a graph saves */
        return false;
    }
    memcpy(address, &request->start, sizeof request->start);
    reach_note_allocation(request);
    return true;
}

/* Clears the padding of `request` if the driver cannot allocate that too. */
static CUresult allocate_in_driver(struct api_call *call, struct allocation *request)
{
    if (request->padding &&
        call_driver_with_argument(call, 1, request->size + request->padding) == CUDA_SUCCESS)
        return CUDA_SUCCESS;
    request->padding = 0;
    return forward_allocation(call, request->kind == ALLOCATION_DEVICE ? request->size : 0);
}

static void record_driver_allocation(const void *address, struct allocation allocation)
{
    memcpy(&allocation.start, address, sizeof allocation.start);
    record_allocation(allocation);
    estimate_note_allocation(allocation.context, allocation.size);
    allocation.context->benefit_points += SETUP_POINTS;
}

CUresult allocate_memory(struct api_call *call, void *address, size_t size,
                         enum allocation_kind kind, unsigned flags)
{
    struct allocation request = {
        .size = size, .context = call->context, .kind = kind, .flags = flags};

    call->span.kind = SPAN_ALLOCATION;
    if (!address || !is_tracked(call))
        return submit_across_contexts(call, nullptr);
    if (allocate_from_pool(call->context, address, &request))
        return CUDA_SUCCESS;

    CUresult result = allocate_in_driver(call, &request);

    if (result == CUDA_SUCCESS && size)
        record_driver_allocation(address, request);
    return result;
}

CUresult allocate_pitched(struct api_call *call, CUdeviceptr *address, size_t *pitch,
                          struct pitched_request rows)
{
    call->span.kind = SPAN_ALLOCATION;
    if (!address || !pitch || !is_tracked(call))
        return submit_across_contexts(call, nullptr);

    struct pitch_table *pitches = &call->context->pool->pitches;
    size_t known_pitch = pitch_table_find(pitches, rows);
    struct allocation request = {
        .size = known_pitch * rows.height, .context = call->context, .kind = ALLOCATION_PITCHED};

    if (allocate_from_pool(call->context, address, &request)) {
        *pitch = known_pitch;
        return CUDA_SUCCESS;
    }

    CUresult result = forward_allocation(call, rows.width * rows.height);

    if (result == CUDA_SUCCESS && rows.width && rows.height) {
        pitch_table_add(pitches, rows, *pitch);
        request.size = *pitch * rows.height;
        record_driver_allocation(address, request);
    }
    return result;
}

CUresult register_memory(struct api_call *call, uintptr_t start, size_t size)
{
    if (!is_tracked(call))
        return submit_across_contexts(call, nullptr);

    CUresult result = drain_and_forward(call);

    if (result == CUDA_SUCCESS)
        record_allocation((struct allocation){
            .start = start, .size = size, .context = call->context, .kind = ALLOCATION_REGISTERED});
    return result;
}

/* The driver has to refuse freed memory, so the pool returns that first. */
void note_managed_state(struct api_call *call, uintptr_t address)
{
    struct allocation allocation = allocation_find(address);

    if (allocation.is_cached && allocation.context == call->context)
        pool_evict(call->context, allocation.start);
    else
        allocation_note_managed_state(address);
}

/* Returns one of size 0 unless a live allocation starts exactly here. */
static struct allocation find_live_allocation(uintptr_t start)
{
    struct allocation allocation = allocation_find(start);

    return allocation.start == start && !allocation.is_cached ? allocation : (struct allocation){};
}

static bool free_to_pool(struct api_call *call, const struct allocation *allocation)
{
    if (!pool_accepts(call->context, allocation))
        return false;
    drain_device_neighbors(call->context);
    if (synchronize_implicitly(call, nullptr) != CUDA_SUCCESS)
        return false;

    /* The wait may have released the lock. */
    struct allocation current = find_live_allocation(allocation->start);

    return current.size && current.serial == allocation->serial &&
           pool_put(call->context, &current);
}

static bool is_owner(const struct context *context, const void *allocation)
{
    return context == ((const struct allocation *)allocation)->context;
}

static void evict_graphs(struct context *context, void *allocation)
{
    /* A graph may date from when the allocation was larger. */
    struct allocation whole = allocation_include_padding(*(struct allocation *)allocation);

    graph_cache_evict_users(context, &whole);
}

static CUresult free_to_driver(struct api_call *call, uintptr_t start,
                               CUresult (*forward)(struct api_call *))
{
    if (allocation_find(start).is_cached)
        return forward_with_address(call, start, 0); /* a double free fails */
    drain_all_contexts(call->context);

    struct allocation allocation = allocation_remove(start, false);

    if (!allocation.size)
        return forward(call);
    if (allocation.context == call->context)
        evict_graphs(call->context, &allocation);
    else
        visit_other_contexts(call->context, is_owner, evict_graphs, &allocation);

    CUresult result = forward(call);

    if (result != CUDA_SUCCESS) {
        allocation_restore(allocation);
        return result;
    }

    /* A blocking free has waited for the whole context, so more of them cannot hang. */
    if (allocation.context == call->context &&
        context_get_state(call->context) == CONTEXT_DISABLED &&
        allocation_is_device_block(&allocation) && !call_takes_stream(call))
        pool_evict_all(call->context);
    return result;
}

/* cuMemFree frees several kinds. */
static bool is_freed_as(const struct allocation *allocation, enum allocation_kind kind)
{
    if (kind == ALLOCATION_DEVICE)
        return allocation_is_device_block(allocation) || allocation->kind == ALLOCATION_MANAGED;
    return allocation->kind == kind;
}

/* cuMemFree hands stream-ordered memory to its memory pool, which releases it at the next wait. */
static CUresult free_to_default_pool(struct api_call *call, uintptr_t start)
{
    CUresult result = free_to_driver(call, start, forward_call);

    note_unreleased_memory(call);
    return result;
}

CUresult free_memory(struct api_call *call, uintptr_t start, enum allocation_kind kind)
{
    struct context *context = call->context;
    struct allocation allocation = find_live_allocation(start);

    call->span.kind = SPAN_ALLOCATION;
    if (allocation.is_in_default_pool)
        return free_to_default_pool(call, start);
    if (!allocation.size || allocation.context != context || !is_freed_as(&allocation, kind) ||
        !allocation_is_poolable(&allocation))
        return free_to_driver(call, start, forward_call);
    call->span.amount = allocation.size;
    call->span.is_repeated_free = pool_note_free(context, &allocation);

    CUresult result =
        free_to_pool(call, &allocation) ? CUDA_SUCCESS : free_to_driver(call, start, forward_call);

    estimate_note_free(context, allocation.size);
    return result;
}

static CUresult submit_async_free(struct api_call *call)
{
    return submit_work(call, REASON_NONE);
}

/* Stream-ordered memory belongs to no one context. */
static CUresult free_mapping(struct api_call *call, uintptr_t start)
{
    if (count_contexts_with_deferred_waits() && has_several_contexts())
        drain_observable_waits(call->context);

    struct allocation allocation = allocation_remove(start, false);
    CUresult result = submit_work(call, allocation.is_shared ? REASON_SHARED_WORK : REASON_NONE);

    if (result != CUDA_SUCCESS && allocation.size)
        allocation_restore(allocation);
    return result;
}

/* This free is no barrier, so the block is cached only if no work could still be using it. */
static bool free_to_pool_async(struct api_call *call, uintptr_t start)
{
    struct context *context = call->context;
    struct allocation allocation = find_live_allocation(start);

    if (!allocation.size || allocation.context != context || allocation.kind != ALLOCATION_DEVICE ||
        has_several_contexts() || !track_stream(call, call_get_stream(call)) ||
        count_unsynchronized_streams(context))
        return false;
    pool_note_free(context, &allocation);
    return pool_accepts(context, &allocation) && pool_put(context, &allocation);
}

/* It also takes memory from cuMemAlloc. */
CUresult free_memory_async(struct api_call *call, uintptr_t start)
{
    if (free_to_pool_async(call, start))
        return CUDA_SUCCESS;

    CUresult result = allocation_find(start).context
                          ? free_to_driver(call, start, submit_async_free)
                          : free_mapping(call, start);

    note_unreleased_memory(call);
    return result;
}
