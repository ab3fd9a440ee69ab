#include "staging_ring.h"

#include "base/tuning.h"
#include "copy_workers.h"
#include "driver/api.h"

#include <sys/mman.h>

#define HUGE_PAGE_BYTES MIB(2)

static size_t get_ring_size(const struct staging_ring *ring)
{
    return PIPELINE_SLOT_COUNT * ring->slot_size;
}

/* Huge pages halve the time that pinning takes. After a fork, copy-on-write would leave the pinned
 * pages behind. */
static bool map_slots(struct staging_ring *ring)
{
    size_t size = get_ring_size(ring);
    char *memory = mmap(nullptr, size + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        return false;
    ring->slots = memory + -(uintptr_t)memory % HUGE_PAGE_BYTES;
    madvise(ring->slots, size, MADV_HUGEPAGE);
    madvise(ring->slots, size, MADV_DONTFORK);
    return true;
}

bool staging_ring_create(struct staging_ring *ring, size_t slot_size)
{
    ring->slot_size = slot_size;
    for (unsigned i = 0; i < PIPELINE_SLOT_COUNT; i++)
        if (!driver_create_event(&ring->slot_events[i]))
            return false;
    return ring->slots || map_slots(ring);
}

bool staging_ring_pin(const struct staging_ring *ring)
{
    return driver.cuMemHostRegister(ring->slots, get_ring_size(ring), 0) == CUDA_SUCCESS;
}

/* A short copy still fills several slots. A chunk has whole rows, with no gaps in its slot. */
static size_t get_chunk_size(const struct staging_ring *ring, const struct transfer *transfer)
{
    static_assert(MAX_STAGED_PITCH <= MIN_CHUNK_BYTES && MIN_CHUNK_BYTES <= SMALL_SLOT_BYTES);

    size_t size = (transfer->size - 1) / PIPELINE_SLOT_COUNT + 1;

    if (size < MIN_CHUNK_BYTES)
        size = MIN_CHUNK_BYTES;
    if (size > ring->slot_size)
        size = ring->slot_size;
    return transfer->width ? size - size % transfer->width : size;
}

struct chunk {
    struct transfer part;
    char *slot;
    CUevent event;
};

static struct chunk get_chunk(const struct staging_ring *ring, struct transfer part, size_t index)
{
    size_t size = get_chunk_size(ring, &part), offset = index * size;
    size_t slot_index = index % PIPELINE_SLOT_COUNT;

    part.host += transfer_get_distance(&part, part.host_pitch, offset);
    part.device += transfer_get_distance(&part, part.device_pitch, offset);
    part.size = part.size - offset < size ? part.size - offset : size;
    return (struct chunk){part, ring->slots + slot_index * ring->slot_size,
                          ring->slot_events[slot_index]};
}

static CUresult transfer_rows(struct chunk chunk, CUstream stream)
{
    struct transfer part = chunk.part;
    bool is_upload = part.direction == HOST_TO_DEVICE;

    /* The driver reads only the address that suits each memory type. */
    CUDA_MEMCPY2D plane = {.srcMemoryType = is_upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                           .srcHost = chunk.slot,
                           .srcDevice = part.device,
                           .srcPitch = is_upload ? part.width : part.device_pitch,
                           .dstMemoryType = is_upload ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
                           .dstHost = chunk.slot,
                           .dstDevice = part.device,
                           .dstPitch = is_upload ? part.device_pitch : part.width,
                           .WidthInBytes = part.width,
                           .Height = part.size / part.width};

    return driver.cuMemcpy2DAsync(&plane, stream);
}

static CUresult transfer_chunk(struct chunk chunk, CUstream stream)
{
    struct transfer part = chunk.part;

    if (part.device_pitch != part.width)
        return transfer_rows(chunk, stream);
    return part.direction == HOST_TO_DEVICE
               ? driver.cuMemcpyHtoDAsync(part.device, chunk.slot, part.size, stream)
               : driver.cuMemcpyDtoHAsync(chunk.slot, part.device, part.size, stream);
}

static bool start_chunk(struct chunk chunk, CUstream stream)
{
    if (chunk.part.direction == HOST_TO_DEVICE)
        copy_workers_run(&chunk.part, chunk.slot);
    return transfer_chunk(chunk, stream) == CUDA_SUCCESS &&
           driver.cuEventRecord(chunk.event, stream) == CUDA_SUCCESS;
}

static bool finish_chunk(struct chunk chunk)
{
    if (driver.cuEventSynchronize(chunk.event) != CUDA_SUCCESS)
        return false;
    if (chunk.part.direction == DEVICE_TO_HOST)
        copy_workers_run(&chunk.part, chunk.slot);
    return true;
}

bool staging_ring_copy(const struct staging_ring *ring, const struct transfer *transfer,
                       CUstream stream)
{
    size_t count = (transfer->size - 1) / get_chunk_size(ring, transfer) + 1;
    bool has_succeeded = true;

    if (!copy_workers_acquire())
        return false;
    for (size_t i = 0; has_succeeded && i < count + PIPELINE_SLOT_COUNT; i++)
        has_succeeded = (i < PIPELINE_SLOT_COUNT ||
                         finish_chunk(get_chunk(ring, *transfer, i - PIPELINE_SLOT_COUNT))) &&
                        (i >= count || start_chunk(get_chunk(ring, *transfer, i), stream));
    copy_workers_release();
    if (!has_succeeded)
        driver.cuStreamSynchronize(stream); /* for the slots */
    return has_succeeded;
}
