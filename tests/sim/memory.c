#include "memory.h"

#include <search.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture.h"
#include "context.h"
#include "settings.h"
#include "stream.h"
#include "system.h"

enum { PITCH_ALIGNMENT = 512, SLAB_SIZE = 2 << 20 };

static void *blocks;        /* a tree, ordered by address */
static atomic_size_t *used; /* of each device, by this process and those forked from it */
static struct pool_memory default_pools[MAX_DEVICES];

__attribute__((constructor)) static void share_devices_with_children(void)
{
    used = mmap(NULL, MAX_DEVICES * sizeof *used, PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (used == MAP_FAILED)
        system_die("cannot go on", "out of host memory");
}

static int compare_ranges(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    if ((uintptr_t)a->start + a->size <= (uintptr_t)b->start)
        return -1;
    return (uintptr_t)b->start + b->size <= (uintptr_t)a->start;
}

struct block *memory_find(const void *start, size_t size)
{
    struct block key = {.start = (char *)start, .size = size};
    struct block **found = tfind(&key, &blocks, compare_ranges);
    return found ? *found : NULL;
}

struct block *memory_find_start(const void *start, enum memory_origin origin)
{
    struct block *block = memory_find(start, 1);
    return block && block->start == start && block->origin == origin ? block : NULL;
}

enum memory_kind memory_kind_of(const void *address)
{
    const struct block *block = memory_find(address, 1);
    return block ? block->kind : MEMORY_PAGEABLE;
}

bool memory_holds(const void *start, size_t size)
{
    const struct block *block = memory_find(start, 1);
    return block && size <= (size_t)(block->start + block->size - (const char *)start);
}

/* On a GPU, what the host can see lies in other slabs than device memory. Unused address space
 * on both sides keeps the two as far apart here. */
static size_t margin_of(enum memory_kind kind)
{
    return kind == MEMORY_DEVICE ? 0 : SLAB_SIZE;
}

static void release(void *object)
{
    struct block *block = object;
    size_t margin = margin_of(block->kind);

    tdelete(block, &blocks, compare_ranges);
    if (block->origin == ORIGIN_ALLOCATED || block->origin == ORIGIN_IMPORTED)
        munmap(block->start - margin, block->size + 2 * margin);
    if (block->origin == ORIGIN_ALLOCATED && block->kind == MEMORY_DEVICE)
        used[block->handle.context->device] -= block->size;
    if (block->is_in_default_pool)
        default_pools[block->handle.context->device].live_bytes -= block->size;
    if (block->shared_file >= 0)
        close(block->shared_file);
}

static struct handle_kind block_kind = {.size = sizeof(struct block), .release = release};

struct block *memory_adopt(void *start, size_t size, enum memory_kind kind,
                           enum memory_origin origin)
{
    static unsigned long long last_id;
    struct block *block = handle_create(&block_kind, context_current());

    block->start = start;
    block->size = size;
    block->kind = kind;
    block->origin = origin;
    block->id = ++last_id;
    block->shared_file = -1;
    if (!tsearch(block, &blocks, compare_ranges))
        system_die("cannot go on", "out of host memory");
    return block;
}

CUresult memory_free(struct block *block)
{
    if (!block)
        return CUDA_ERROR_INVALID_VALUE;
    TRY(capture_check_unsafe_call());

    /* The wait lets go of the lock, so another thread may free the block meanwhile. */
    unsigned long long id = block->id;
    TRY(context_wait(block->handle.context));
    if (!handle_is(block, &block_kind) || block->id != id)
        return CUDA_ERROR_INVALID_VALUE;
    if (block->is_in_default_pool)
        memory_free_to_pool(block);
    else
        handle_destroy(block);
    return CUDA_SUCCESS;
}

static size_t free_bytes(void)
{
    return settings()->memory - used[context_current()->device];
}

void memory_take_for_driver(CUcontext context, size_t size)
{
    if (size <= settings()->memory - used[context->device]) {
        used[context->device] += size;
        context->driver_bytes += size;
    }
}

void memory_return_from_driver(CUcontext context)
{
    used[context->device] -= context->driver_bytes;
    context->driver_bytes = context->unreleased_bytes = 0;
}

struct pool_memory *memory_get_default_pool(CUdevice device)
{
    return &default_pools[device];
}

void memory_trim_default_pool(CUdevice device, size_t max_bytes)
{
    struct pool_memory *pool = &default_pools[device];
    size_t max_idle_bytes = max_bytes > pool->live_bytes ? max_bytes - pool->live_bytes : 0;

    if (pool->idle_bytes > max_idle_bytes) {
        used[device] -= pool->idle_bytes - max_idle_bytes;
        pool->idle_bytes = max_idle_bytes;
    }
}

void memory_free_to_pool(struct block *block)
{
    CUcontext context = block->handle.context;
    size_t size = block->size;

    handle_destroy(block);
    memory_take_for_driver(context, size);
    context->unreleased_bytes += size;
}

void memory_release_freed(CUcontext context)
{
    struct pool_memory *pool = &default_pools[context->device];

    pool->idle_bytes += context->unreleased_bytes;
    memory_trim_default_pool(context->device, pool->release_threshold);
    context->driver_bytes -= context->unreleased_bytes;
    context->unreleased_bytes = 0;
}

static CUresult allocate(size_t size, enum memory_kind kind, struct block **block)
{
    size_t margin = margin_of(kind);

    TRY(capture_check_unsafe_call());
    if (size == 0)
        return CUDA_ERROR_INVALID_VALUE;
    if (size > (kind == MEMORY_DEVICE ? free_bytes() : SIZE_MAX / 2))
        return CUDA_ERROR_OUT_OF_MEMORY;

    char *mapping = mmap(NULL, size + 2 * margin, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (kind == MEMORY_DEVICE)
        used[context_current()->device] += size;
    *block = memory_adopt(mapping + margin, size, kind, ORIGIN_ALLOCATED);
    return CUDA_SUCCESS;
}

CUresult memory_allocate(CUdeviceptr *address, size_t size, enum memory_kind kind)
{
    struct block *block;
    TRY(allocate(size, kind, &block));
    *address = (CUdeviceptr)block->start;
    return CUDA_SUCCESS;
}

static CUresult allocate_pinned(void **address, size_t size, unsigned flags)
{
    struct block *block;
    TRY(allocate(size, MEMORY_PINNED, &block));
    block->host_flags = flags | CU_MEMHOSTALLOC_DEVICEMAP;
    *address = block->start;
    return CUDA_SUCCESS;
}

static CUresult free_allocated(const void *start, bool pinned)
{
    struct block *block = memory_find_start(start, ORIGIN_ALLOCATED);
    if (!start)
        return CUDA_SUCCESS;
    return memory_free(block && (block->kind == MEMORY_PINNED) == pinned ? block : NULL);
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size)
{
    ENTER(cuMemAlloc_v2, NEEDS_CONTEXT);
    return memory_allocate(address, size, MEMORY_DEVICE);
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                            unsigned element_size)
{
    ENTER(cuMemAllocPitch_v2, NEEDS_CONTEXT);
    if (element_size != 4 && element_size != 8 && element_size != 16)
        return CUDA_ERROR_INVALID_VALUE;
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    return memory_allocate(address, *pitch * height, MEMORY_DEVICE);
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags)
{
    ENTER(cuMemAllocManaged, NEEDS_CONTEXT);
    if (flags != CU_MEM_ATTACH_GLOBAL && flags != CU_MEM_ATTACH_HOST)
        return CUDA_ERROR_INVALID_VALUE;
    return memory_allocate(address, size, MEMORY_MANAGED);
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
    ENTER(cuMemFree_v2, NEEDS_CONTEXT);
    return free_allocated((void *)address, false);
}

CUresult cuMemAllocHost_v2(void **address, size_t size)
{
    ENTER(cuMemAllocHost_v2, NEEDS_CONTEXT);
    return allocate_pinned(address, size, 0);
}

CUresult cuMemHostAlloc(void **address, size_t size, unsigned flags)
{
    ENTER(cuMemHostAlloc, NEEDS_CONTEXT);
    return allocate_pinned(address, size, flags);
}

CUresult cuMemFreeHost(void *address)
{
    ENTER(cuMemFreeHost, NEEDS_CONTEXT);
    return free_allocated(address, true);
}

CUresult cuMemHostRegister_v2(void *address, size_t size, unsigned flags)
{
    ENTER(cuMemHostRegister_v2, NEEDS_CONTEXT);
    if (!address || size == 0)
        return CUDA_ERROR_INVALID_VALUE;
    if (memory_find(address, size))
        return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
    memory_adopt(address, size, MEMORY_PINNED, ORIGIN_REGISTERED)->host_flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *address)
{
    ENTER(cuMemHostUnregister, NEEDS_CONTEXT);
    struct block *block = memory_find_start(address, ORIGIN_REGISTERED);
    return block ? memory_free(block) : CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
}

CUresult cuMemGetInfo_v2(size_t *available, size_t *total)
{
    ENTER(cuMemGetInfo_v2, NEEDS_CONTEXT);
    if (available)
        *available = free_bytes();
    if (total)
        *total = settings()->memory;
    return CUDA_SUCCESS;
}
