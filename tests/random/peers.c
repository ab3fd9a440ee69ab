/* Steps that involve a second context, the peer. Each context has its own order model. An access to
 * the peer's buffer is ordered after the peer's earlier work and before its later work, so the
 * peer's model can treat it as an operation of its own. */
#include <string.h>

#include "world.h"

enum { DEVICE_BUFFER_COUNT = NAMED_BUFFERS / 2, ROW_BYTES = 64 };

enum ordering { ORDERING_HOST_WAIT, ORDERING_EVENT, ORDERING_IMPLICIT };

/* One context's part in an operation. In the context that is only read, the model records a write
 * to SPARE, because it identifies an operation by the buffer that it writes. */
struct endpoint {
    struct world *world;
    enum place stream;
    int written_index, read_index;
};

struct peer_operation {
    struct endpoint local, remote;
    struct buffer *destination, *source;
    CUcontext destination_context, source_context;
    enum ordering before, after;
};

static struct world *get_peer(struct world *world, const struct step *step)
{
    size_t index = (size_t)(world - world->all_worlds) + step->peer_offset;

    return &world->all_worlds[index % options.context_count];
}

static CUdevice get_device(const struct world *world)
{
    return (CUdevice)(world - world->all_worlds) % gpu_count_devices();
}

static void make_current(const struct world *world)
{
    CHECK(cuCtxSetCurrent(world->context));
}

static bool is_created_stream(enum place stream)
{
    return stream >= PLACE_blocking_1 && stream <= PLACE_non_blocking_2;
}

static struct endpoint make_endpoint(struct world *world, enum place stream, int buffer_index,
                                     bool is_written)
{
    return (struct endpoint){world, place_for(world, stream), is_written ? buffer_index : SPARE,
                             is_written ? NO_BUFFER : buffer_index};
}

static struct peer_operation plan_operation(struct world *world, const struct step *step,
                                            int local_index, int remote_index, unsigned *form)
{
    struct world *peer = get_peer(world, step);
    struct buffer *local = &world->buffers[local_index], *remote = &peer->buffers[remote_index];
    bool writes_peer = choose(form, 2);
    enum place remote_stream = choose(form, PLACE_second_device);
    enum ordering before = choose(form, ORDERING_IMPLICIT), after = choose(form, ORDERING_IMPLICIT);

    return (struct peer_operation){
        .local = make_endpoint(world, step->place, local_index, !writes_peer),
        .remote = make_endpoint(peer, remote_stream, remote_index, writes_peer),
        .destination = writes_peer ? remote : local,
        .source = writes_peer ? local : remote,
        .destination_context = (writes_peer ? peer : world)->context,
        .source_context = (writes_peer ? world : peer)->context,
        .before = before,
        .after = after,
    };
}

/* Leaves the context of `waiter` current. Returns the operations that the event covers. */
static struct versions order_by_event(const struct endpoint *signaler,
                                      const struct endpoint *waiter)
{
    make_current(signaler->world);
    struct event event = event_record(signaler->world, signaler->stream, CU_EVENT_DISABLE_TIMING);

    make_current(waiter->world);
    CHECK(cuStreamWaitEvent(stream_at(waiter->world, waiter->stream), event.handle, 0));
    CHECK(cuEventDestroy(event.handle));
    return event.covered;
}

/* Returns the operations of the peer that the local stream now follows through an event. */
static struct versions begin_operation(const struct peer_operation *operation, enum remedy remedy)
{
    const struct endpoint *local = &operation->local, *remote = &operation->remote;

    make_current(remote->world);
    make_safe(remote->world, operation->before == ORDERING_HOST_WAIT ? HOST : remote->stream,
              remote->written_index, remote->read_index, remedy);
    make_current(local->world);
    make_safe(local->world, local->stream, local->written_index, local->read_index, remedy);
    return operation->before == ORDERING_EVENT ? order_by_event(remote, local)
                                               : (struct versions){};
}

static void end_operation(const struct peer_operation *operation, const struct versions *followed)
{
    const struct endpoint *local = &operation->local, *remote = &operation->remote;
    enum place remote_stream = remote->stream;

    order_submit(&local->world->order, local->stream, local->written_index, local->read_index, 0);
    if (operation->after == ORDERING_HOST_WAIT) {
        wait_for(local->world, local->stream);
        order_follow(&remote->world->order, HOST, followed);
        remote_stream = HOST;
    } else if (operation->after == ORDERING_EVENT) {
        order_by_event(local, remote);
        make_current(local->world);
    }
    order_submit(&remote->world->order, remote_stream, remote->written_index, remote->read_index,
                 0);
}

enum copy_call { COPY_UNIFIED, COPY_DEVICE_TO_DEVICE, COPY_PEER, COPY_PEER_3D, COPY_CALL_COUNT };

/* `stream` is null for the blocking form of `call`. */
static CUresult call_peer_copy(const struct peer_operation *operation, enum copy_call call,
                               size_t size, const CUstream *stream)
{
    CUdeviceptr to = address_of(operation->destination->cells);
    CUdeviceptr from = address_of(operation->source->cells);
    CUcontext to_context = operation->destination_context, from_context = operation->source_context;
    CUDA_MEMCPY3D_PEER request = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                  .srcDevice = from,
                                  .srcContext = from_context,
                                  .srcPitch = ROW_BYTES,
                                  .srcHeight = size / ROW_BYTES,
                                  .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                  .dstDevice = to,
                                  .dstContext = to_context,
                                  .dstPitch = ROW_BYTES,
                                  .dstHeight = size / ROW_BYTES,
                                  .WidthInBytes = ROW_BYTES,
                                  .Height = size / ROW_BYTES,
                                  .Depth = 1};

    switch (call) {
    case COPY_DEVICE_TO_DEVICE:
        return stream ? cuMemcpyDtoDAsync(to, from, size, *stream) : cuMemcpyDtoD(to, from, size);
    case COPY_PEER:
        return stream ? cuMemcpyPeerAsync(to, to_context, from, from_context, size, *stream)
                      : cuMemcpyPeer(to, to_context, from, from_context, size);
    case COPY_PEER_3D:
        return stream ? cuMemcpy3DPeerAsync(&request, *stream) : cuMemcpy3DPeer(&request);
    default:
        return stream ? cuMemcpyAsync(to, from, size, *stream) : cuMemcpy(to, from, size);
    }
}

void submit_peer_copy(struct world *world, const struct step *step)
{
    unsigned form = step->form;
    int local_index = world->buffers[step->to].memory == MEMORY_pageable
                          ? step->to % DEVICE_BUFFER_COUNT
                          : step->to;
    struct peer_operation operation =
        plan_operation(world, step, local_index, step->from % DEVICE_BUFFER_COUNT, &form);
    enum copy_call call =
        is_on_device(&world->buffers[local_index]) ? choose(&form, COPY_CALL_COUNT) : COPY_UNIFIED;
    bool is_async = choose(&form, 2) || operation.local.stream != PLACE_legacy;
    bool is_peer_current = choose(&form, 3) == 0 && is_created_stream(operation.local.stream);
    size_t size = (size_t)ROW_BYTES * (1 + choose(&form, CELLS * sizeof(unsigned) / ROW_BYTES));

    /* CUDA documents this serialization between devices, not between contexts of one device. */
    if (!is_async && call >= COPY_PEER && get_device(world) != get_device(operation.remote.world)) {
        operation.remote.stream = PLACE_legacy;
        operation.before = operation.after = ORDERING_IMPLICIT;
    }

    struct versions followed = begin_operation(&operation, step->remedy);
    CUstream stream = stream_at(world, operation.local.stream);
    if (is_peer_current)
        make_current(operation.remote.world);
    CHECK(call_peer_copy(&operation, call, size, is_async ? &stream : nullptr));
    make_current(world);
    memcpy(operation.destination->expected, operation.source->expected, size);
    end_operation(&operation, &followed);
}

/* Returns whether kernels of `world` may use `buffer` of `peer`. Enables peer access if needed. */
static bool acquire_access(const struct world *world, const struct world *peer,
                           const struct buffer *buffer)
{
    int can_access;

    if (buffer->memory == MEMORY_pinned || buffer->memory == MEMORY_managed)
        return world->program->kernels_reach_host;
    if (!is_on_device(buffer) || !options.peer_access)
        return false;
    CHECK(cuDeviceCanAccessPeer(&can_access, get_device(world), get_device(peer)));
    if (!can_access)
        return false;

    CUresult result = cuCtxEnablePeerAccess(peer->context, 0);
    if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED)
        CHECK(result);
    return true;
}

void submit_peer_launch(struct world *world, const struct step *step)
{
    struct world *peer = get_peer(world, step);

    if (!acquire_access(world, peer, &peer->buffers[step->from])) {
        submit_peer_copy(world, step);
        return;
    }

    unsigned form = step->form;
    struct peer_operation operation =
        plan_operation(world, step, step->to % DEVICE_BUFFER_COUNT, step->from, &form);
    struct buffer *destination = operation.destination, *source = operation.source;
    struct versions followed = begin_operation(&operation, step->remedy);
    struct stir stir = {.operand = world->operand};

    LAUNCH_BLOCKS(world->kernels[STIR_IN], MOST_BLOCKS, stream_at(world, operation.local.stream),
                  &destination->cells, &source->cells, &stir);
    for (int i = 0; i < CELLS; i++)
        destination->expected[i] =
            MIXED(destination->expected[i], source->expected[i] + stir.operand);
    end_operation(&operation, &followed);
}

/* CUDA does not say which context such a free waits for, so it counts as no barrier. */
void reallocate_from_peer(struct world *world, const struct step *step)
{
    int index = step->to % DEVICE_BUFFER_COUNT;

    make_safe(world, HOST, index, NO_BUFFER, step->remedy);
    make_current(get_peer(world, step));
    CHECK(cuMemFree(address_of(world->buffers[index].cells)));
    make_current(world);
    buffer_allocate(world, index, world->program->memories[index], step->form);
}

void wait_from_peer(struct world *world, const struct step *step)
{
    enum place stream = is_created_stream(step->place) ? step->place : PLACE_blocking_1;

    stream_at(world, stream); /* creates the stream while its own context is current */
    make_current(get_peer(world, step));
    wait_for(world, stream);
    make_current(world);
}
