#include "copy.h"

#include <stdlib.h>
#include <string.h>

#include "context.h"
#include "memory.h"
#include "settings.h"
#include "stream.h"
#include "system.h"

enum call_style { BLOCKING, ASYNC };

/* One end of a copy, as the caller gave it. */
struct end {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    size_t x, y, z, pitch, rows;
};

#define END_OF(request, side)                                                                      \
    ((struct end){(request)->side##MemoryType, (request)->side##Host, (request)->side##Device,     \
                  (request)->side##XInBytes, (request)->side##Y, (request)->side##Z,               \
                  (request)->side##Pitch, (request)->side##Height})

static bool is_empty(const CUDA_MEMCPY3D *request)
{
    return request->WidthInBytes == 0 || request->Height == 0 || request->Depth == 0;
}

static CUresult locate(struct end end, const struct copy *shape, struct region *region)
{
    uintptr_t base = end.type == CU_MEMORYTYPE_HOST ? (uintptr_t)end.host : end.device;
    if (end.type == CU_MEMORYTYPE_ARRAY)
        return CUDA_ERROR_NOT_SUPPORTED;
    if (!base || (shape->height * shape->depth > 1 && end.pitch < end.x + shape->width) ||
        (shape->depth > 1 && end.rows < end.y + shape->height))
        return CUDA_ERROR_INVALID_VALUE;

    size_t slice = end.pitch * end.rows;
    size_t extent = (shape->depth - 1) * slice + (shape->height - 1) * end.pitch + shape->width;
    char *start = (char *)(base + end.z * slice + end.y * end.pitch + end.x);
    bool must_be_known = end.type == CU_MEMORYTYPE_DEVICE || memory_find(start, 1);
    if (must_be_known && !memory_holds(start, extent))
        return CUDA_ERROR_INVALID_VALUE;
    *region = (struct region){start, end.pitch, slice};
    return CUDA_SUCCESS;
}

CUresult copy_describe(const CUDA_MEMCPY3D *request, struct work *work)
{
    struct copy copy = {
        .width = request->WidthInBytes, .height = request->Height, .depth = request->Depth};
    if (is_empty(request) || request->srcLOD || request->dstLOD || request->reserved0 ||
        request->reserved1)
        return CUDA_ERROR_INVALID_VALUE;
    TRY(locate(END_OF(request, dst), &copy, &copy.to));
    TRY(locate(END_OF(request, src), &copy, &copy.from));
    *work = (struct work){.kind = WORK_COPY, .copy = copy};
    return CUDA_SUCCESS;
}

static char *row_of(struct region region, size_t y, size_t z)
{
    return region.start + z * region.slice_pitch + y * region.row_pitch;
}

void copy_run(const struct copy *copy)
{
    for (size_t z = 0; z < copy->depth; z++)
        for (size_t y = 0; y < copy->height; y++)
            memmove(row_of(copy->to, y, z), row_of(copy->from, y, z), copy->width);
}

/* Takes the source's bytes now, so that the caller may reuse its buffer. */
static void stage(struct work *work)
{
    struct copy staging = work->copy;
    size_t slice = staging.width * staging.height;

    work->byte_count = slice * staging.depth;
    work->bytes = system_resize(NULL, work->byte_count);
    staging.to = (struct region){work->bytes, staging.width, slice};
    copy_run(&staging);
    work->copy.from = staging.to;
}

static bool is_host(enum memory_kind kind)
{
    return kind == MEMORY_PAGEABLE || kind == MEMORY_PINNED;
}

/* These two follow "API synchronization behavior" in the driver's documentation. */
static bool is_staged(enum memory_kind to, enum memory_kind from, enum call_style style)
{
    return from == MEMORY_PAGEABLE &&
           (to == MEMORY_DEVICE || (to == MEMORY_MANAGED && style == ASYNC));
}

static bool ends_before_return(enum memory_kind to, enum memory_kind from, enum call_style style)
{
    if (style == BLOCKING)
        return to != MEMORY_DEVICE || (from != MEMORY_DEVICE && from != MEMORY_PAGEABLE);
    return to == MEMORY_PAGEABLE || (is_host(to) && is_host(from));
}

static bool is_read_eagerly(enum memory_kind to, enum memory_kind from, CUstream stream)
{
    return settings()->eager_uploads && from == MEMORY_PINNED && to == MEMORY_DEVICE &&
           mark_has_passed(queue_end(stream->queue));
}

/* From tests/apps/counted_clock.h, if that library is loaded. */
[[gnu::weak, gnu::visibility("default")]] extern void advance_counted_clock(long long microseconds);

/* Lets a test decide whether copies of pageable or of pinned memory are faster. */
static void charge_copy_time(enum memory_kind to, enum memory_kind from)
{
    if (!advance_counted_clock)
        return;

    const char *time =
        getenv(to == MEMORY_PAGEABLE || from == MEMORY_PAGEABLE ? "SIM_PAGEABLE_COPY_US"
                                                                : "SIM_PINNED_COPY_US");

    if (time)
        advance_counted_clock(strtoll(time, NULL, 10));
}

static CUresult copy_3d(const CUDA_MEMCPY3D *request, CUstream stream, enum call_style style)
{
    struct work work;
    TRY(stream_find(stream, &stream));
    if (is_empty(request))
        return CUDA_SUCCESS;
    TRY(copy_describe(request, &work));
    if (style == BLOCKING)
        TRY(capture_refuse(stream));
    if (capture_includes(stream))
        return stream_submit(stream, &work);

    enum memory_kind to = memory_kind_of(work.copy.to.start);
    enum memory_kind from = memory_kind_of(work.copy.from.start);
    charge_copy_time(to, from);
    if (is_staged(to, from, style)) {
        /* A blocking upload waits for what came before it, but not for its own last leg. */
        if (style == BLOCKING) {
            TRY(stream_submit_barrier(stream, (struct mark){0}));
            TRY(stream_wait(stream));
        }
        stage(&work);
    } else if (style == ASYNC && is_read_eagerly(to, from, stream)) {
        stage(&work);
    }
    TRY(stream_submit(stream, &work));
    return ends_before_return(to, from, style) ? stream_wait(stream) : CUDA_SUCCESS;
}

#define SAME_END(side)                                                                             \
    .side##MemoryType = request->side##MemoryType, .side##Host = request->side##Host,              \
    .side##Device = request->side##Device, .side##XInBytes = request->side##XInBytes,              \
    .side##Y = request->side##Y, .side##Pitch = request->side##Pitch

static CUresult copy_2d(const CUDA_MEMCPY2D *request, CUstream stream, enum call_style style)
{
    CUDA_MEMCPY3D slab = {SAME_END(src), SAME_END(dst), .WidthInBytes = request->WidthInBytes,
                          .Height = request->Height, .Depth = 1};
    return copy_3d(&slab, stream, style);
}

static CUresult copy_1d(CUDA_MEMCPY3D ends, size_t size, CUstream stream, enum call_style style)
{
    ends.WidthInBytes = size;
    ends.Height = ends.Depth = 1;
    return copy_3d(&ends, stream, style);
}

#define HOST(side, address) .side##MemoryType = CU_MEMORYTYPE_HOST, .side##Host = (address)
#define DEVICE(side, address) .side##MemoryType = CU_MEMORYTYPE_DEVICE, .side##Device = (address)
#define EITHER(side, address) .side##MemoryType = CU_MEMORYTYPE_UNIFIED, .side##Device = (address)

#define LINEAR_COPIES(blocking, async, TO, to_type, FROM, from_type)                               \
    STREAM_ENTRY(blocking, _ptds, (to_type to, from_type from, size_t size),                       \
                 copy_1d((CUDA_MEMCPY3D){TO(dst, to), FROM(src, from)}, size, NULL, BLOCKING))     \
    STREAM_ENTRY(async, _ptsz, (to_type to, from_type from, size_t size, CUstream stream),         \
                 copy_1d((CUDA_MEMCPY3D){TO(dst, to), FROM(src, from)}, size, stream, ASYNC))

LINEAR_COPIES(cuMemcpy, cuMemcpyAsync, EITHER, CUdeviceptr, EITHER, CUdeviceptr)
LINEAR_COPIES(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, DEVICE, CUdeviceptr, HOST, const void *)
LINEAR_COPIES(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, HOST, void *, DEVICE, CUdeviceptr)
LINEAR_COPIES(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, DEVICE, CUdeviceptr, DEVICE, CUdeviceptr)

STREAM_ENTRY(cuMemcpy2D_v2, _ptds, (const CUDA_MEMCPY2D *request), copy_2d(request, NULL, BLOCKING))
STREAM_ENTRY(cuMemcpy2DUnaligned_v2, _ptds, (const CUDA_MEMCPY2D *request),
             copy_2d(request, NULL, BLOCKING))
STREAM_ENTRY(cuMemcpy2DAsync_v2, _ptsz, (const CUDA_MEMCPY2D *request, CUstream stream),
             copy_2d(request, stream, ASYNC))
STREAM_ENTRY(cuMemcpy3D_v2, _ptds, (const CUDA_MEMCPY3D *request), copy_3d(request, NULL, BLOCKING))
STREAM_ENTRY(cuMemcpy3DAsync_v2, _ptsz, (const CUDA_MEMCPY3D *request, CUstream stream),
             copy_3d(request, stream, ASYNC))

/* Makes later work on `waiter` follow the work that is now on `signaler`. */
static CUresult order_streams(CUstream signaler, CUstream waiter)
{
    if (signaler == waiter)
        return CUDA_SUCCESS;
    TRY(stream_submit_barrier(signaler, (struct mark){0}));
    return stream_submit_barrier(waiter, queue_end(signaler->queue));
}

#define SAME_3D_END(side)                                                                          \
    SAME_END(side), .side##Z = request->side##Z, .side##Height = request->side##Height

/* An asynchronous peer copy is ordered by its stream alone. The other form does not block the host
 * either, but is serialized with the default streams of the current context and both endpoints. */
static CUresult copy_peer_3d(const CUDA_MEMCPY3D_PEER *request, CUstream stream,
                             enum call_style style)
{
    CUDA_MEMCPY3D copy = {SAME_3D_END(src), SAME_3D_END(dst), .WidthInBytes = request->WidthInBytes,
                          .Height = request->Height, .Depth = request->Depth};

    if (!context_is_active(request->srcContext) || !context_is_active(request->dstContext))
        return CUDA_ERROR_INVALID_CONTEXT;
    if (style == ASYNC)
        return copy_3d(&copy, stream, ASYNC);

    TRY(stream_find(stream, &stream));
    CUstream source = stream_get_default(request->srcContext);
    CUstream destination = stream_get_default(request->dstContext);
    TRY(order_streams(source, stream));
    TRY(order_streams(destination, stream));
    TRY(copy_3d(&copy, stream, BLOCKING));
    TRY(order_streams(stream, source));
    return order_streams(stream, destination);
}

#define PEER_PARAMETERS                                                                            \
    CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size
#define PEER_REQUEST                                                                               \
    (&(CUDA_MEMCPY3D_PEER){DEVICE(dst, to), DEVICE(src, from), .dstContext = to_context,           \
                           .srcContext = from_context, .WidthInBytes = size, .Height = 1,          \
                           .Depth = 1})

STREAM_ENTRY(cuMemcpyPeer, _ptds, (PEER_PARAMETERS), copy_peer_3d(PEER_REQUEST, NULL, BLOCKING))
STREAM_ENTRY(cuMemcpyPeerAsync, _ptsz, (PEER_PARAMETERS, CUstream stream),
             copy_peer_3d(PEER_REQUEST, stream, ASYNC))
STREAM_ENTRY(cuMemcpy3DPeer, _ptds, (const CUDA_MEMCPY3D_PEER *request),
             copy_peer_3d(request, NULL, BLOCKING))
STREAM_ENTRY(cuMemcpy3DPeerAsync, _ptsz, (const CUDA_MEMCPY3D_PEER *request, CUstream stream),
             copy_peer_3d(request, stream, ASYNC))
