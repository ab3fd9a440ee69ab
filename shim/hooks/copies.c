/* Copies and memsets. One hook serves the blocking and the async form. */
#include "hooks.h"

#include "base/tuning.h"
#include "current_call.h"
#include "submit/copy.h"

/* Keeps the offset of a row from overflowing. */
#define MAX_BOX_COORDINATE ((size_t)1 << 22)

static const struct typed_address array = {CU_MEMORYTYPE_ARRAY, 0};

static struct typed_address make_device_address(CUdeviceptr address)
{
    return (struct typed_address){CU_MEMORYTYPE_DEVICE, address};
}

static struct typed_address make_host_address(const void *address)
{
    return (struct typed_address){CU_MEMORYTYPE_HOST, (uintptr_t)address};
}

/* The driver cannot refuse a range that only ends in padding. `to_size` is the distance from the
 * destination's first byte to its last. */
static CUresult submit_if_in_bounds(const struct copy_request *request, size_t to_size)
{
    if (range_reaches_padding(request->to.address, to_size) ||
        range_reaches_padding(request->from.address, request->size))
        return CUDA_ERROR_INVALID_VALUE;
    return submit_copy(claim_call(), request);
}

static CUresult copy_linear(struct typed_address to, struct typed_address from, size_t size)
{
    return submit_if_in_bounds(
        &(struct copy_request){.to = to, .from = from, .size = size, .is_linear = true}, size);
}

CUresult on_copy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return copy_linear(make_device_address(to), make_device_address(from), size);
}

CUresult on_upload(CUdeviceptr to, const void *from, size_t size)
{
    return copy_linear(make_device_address(to), make_host_address(from), size);
}

CUresult on_download(void *to, CUdeviceptr from, size_t size)
{
    return copy_linear(make_host_address(to), make_device_address(from), size);
}

CUresult on_array_upload(CUarray, size_t, const void *from, size_t size)
{
    return copy_linear(array, make_host_address(from), size);
}

CUresult on_array_download(void *to, CUarray, size_t, size_t size)
{
    return copy_linear(make_host_address(to), array, size);
}

CUresult on_peer_copy(CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size)
{
    return submit_if_in_bounds(&(struct copy_request){.to = make_device_address(to),
                                                      .from = make_device_address(from),
                                                      .size = size,
                                                      .is_peer = true},
                               size);
}

static struct typed_address make_address(CUmemorytype type, const void *host, CUdeviceptr device,
                                         size_t offset)
{
    return (struct typed_address){type,
                                  (type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : device) + offset};
}

/* The fields of CUDA_MEMCPY3D that describe one endpoint. */
struct box_side {
    CUdeviceptr base;
    size_t x, y, z, pitch, height;
};

static bool is_valid_side(const CUDA_MEMCPY3D *box, struct box_side side)
{
    return side.base && side.pitch <= MAX_STAGED_PITCH && side.x <= side.pitch &&
           box->WidthInBytes <= side.pitch - side.x && side.height <= MAX_BOX_COORDINATE &&
           side.y <= side.height && box->Height <= side.height - side.y &&
           side.z <= MAX_BOX_COORDINATE && (box->Depth == 1 || box->Height == side.height);
}

#define GET_SIDE(box, side)                                                                        \
    ((struct box_side){                                                                            \
        make_address((box)->side##MemoryType, (box)->side##Host, (box)->side##Device, 0).address,  \
        (box)->side##XInBytes, (box)->side##Y, (box)->side##Z, (box)->side##Pitch,                 \
        (box)->side##Height})

/* Returns whether the dimensions are valid, and the rows evenly spaced across the slices too. */
static bool has_plain_rows(const CUDA_MEMCPY3D *box)
{
    return !box->srcLOD && !box->dstLOD && !box->reserved0 && !box->reserved1 &&
           box->Depth <= MAX_BOX_COORDINATE && is_valid_side(box, GET_SIDE(box, src)) &&
           is_valid_side(box, GET_SIDE(box, dst));
}

static CUresult copy_box(const CUDA_MEMCPY3D *box, bool is_peer)
{
    if (!box || !box->srcMemoryType)
        return on_drains();

    size_t from = (box->srcZ * box->srcHeight + box->srcY) * box->srcPitch + box->srcXInBytes;
    size_t to = (box->dstZ * box->dstHeight + box->dstY) * box->dstPitch + box->dstXInBytes;
    size_t row_count = (box->Depth - 1) * box->srcHeight + box->Height;
    bool is_empty = !box->WidthInBytes || !box->Height || !box->Depth;
    size_t pitch = box->srcMemoryType == CU_MEMORYTYPE_ARRAY ? 0 : box->srcPitch;
    struct copy_rows rows = {box->WidthInBytes, box->Height * box->Depth, box->dstPitch,
                             box->srcPitch};
    struct copy_request request = {
        .to = make_address(box->dstMemoryType, box->dstHost, box->dstDevice, to),
        .from = make_address(box->srcMemoryType, box->srcHost, box->srcDevice, from),
        .size = is_empty ? 0 : (row_count - 1) * pitch + box->WidthInBytes,
        .is_peer = is_peer,
        .rows = has_plain_rows(box) ? &rows : nullptr};
    size_t to_row_count = (box->Depth - 1) * box->dstHeight + box->Height;

    return submit_if_in_bounds(
        &request, is_empty ? 0 : (to_row_count - 1) * box->dstPitch + box->WidthInBytes);
}

CUresult on_copy_3d(const CUDA_MEMCPY3D *box)
{
    return copy_box(box, false);
}

/* The peer structure has a context where the other has each reserved pointer. */
CUresult on_peer_copy_3d(const CUDA_MEMCPY3D_PEER *peer_box)
{
    CUDA_MEMCPY3D box = {}; /* NOLINT(bugprone-invalid-enum-default-initialization): invalid */

    static_assert(sizeof box == sizeof *peer_box &&
                  offsetof(CUDA_MEMCPY3D, reserved0) == offsetof(CUDA_MEMCPY3D_PEER, srcContext) &&
                  offsetof(CUDA_MEMCPY3D, reserved1) == offsetof(CUDA_MEMCPY3D_PEER, dstContext));
    if (peer_box)
        memcpy(&box, peer_box, sizeof box);
    return copy_box(&box, true);
}

CUresult on_copy_2d(const CUDA_MEMCPY2D *plane)
{
    if (!plane)
        return on_drains();
    return on_copy_3d(&(CUDA_MEMCPY3D){.srcXInBytes = plane->srcXInBytes,
                                       .srcY = plane->srcY,
                                       .srcMemoryType = plane->srcMemoryType,
                                       .srcHost = plane->srcHost,
                                       .srcDevice = plane->srcDevice,
                                       .srcPitch = plane->srcPitch,
                                       .srcHeight = plane->srcY + plane->Height,
                                       .dstXInBytes = plane->dstXInBytes,
                                       .dstY = plane->dstY,
                                       .dstMemoryType = plane->dstMemoryType,
                                       .dstHost = plane->dstHost,
                                       .dstDevice = plane->dstDevice,
                                       .dstPitch = plane->dstPitch,
                                       .dstHeight = plane->dstY + plane->Height,
                                       .WidthInBytes = plane->WidthInBytes,
                                       .Height = plane->Height,
                                       .Depth = 1});
}

static CUresult fill_linear(CUdeviceptr to, unsigned value, unsigned value_bytes, size_t count)
{
    return submit_if_in_bounds(&(struct copy_request){.to = make_device_address(to),
                                                      .size = count * value_bytes,
                                                      .is_linear = count <= SIZE_MAX / value_bytes,
                                                      .value = value,
                                                      .value_bytes = value_bytes},
                               count * value_bytes);
}

CUresult on_memset_8(CUdeviceptr to, unsigned char value, size_t count)
{
    return fill_linear(to, value, sizeof value, count);
}

CUresult on_memset_16(CUdeviceptr to, unsigned short value, size_t count)
{
    return fill_linear(to, value, sizeof value, count);
}

CUresult on_memset_32(CUdeviceptr to, unsigned value, size_t count)
{
    return fill_linear(to, value, sizeof value, count);
}

static CUresult fill_rows(CUdeviceptr to, size_t pitch, size_t row_bytes, size_t height)
{
    return submit_if_in_bounds(&(struct copy_request){.to = make_device_address(to)},
                               row_bytes && height ? (height - 1) * pitch + row_bytes : 0);
}

CUresult on_memset_2d_8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
                        size_t height)
{
    return fill_rows(to, pitch, width * sizeof value, height);
}

CUresult on_memset_2d_16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width,
                         size_t height)
{
    return fill_rows(to, pitch, width * sizeof value, height);
}

CUresult on_memset_2d_32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height)
{
    return fill_rows(to, pitch, width * sizeof value, height);
}
