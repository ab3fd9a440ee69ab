/* Ways for device memory to be seen from outside the process's streams. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "memory.h"

/* What an IPC handle holds. */
struct exported {
    pid_t process;
    int file;
    size_t size;
};

static void *map_file(int file, size_t size)
{
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

/* Moves the block into a file that another process can map, keeping its address and contents. */
static CUresult move_to_file(struct block *block)
{
    int file = memfd_create("device memory", MFD_CLOEXEC);
    if (file < 0)
        return CUDA_ERROR_MAP_FAILED;

    void *shared = ftruncate(file, (off_t)block->size) == 0 ? map_file(file, block->size) : NULL;
    if (!shared) {
        close(file);
        return CUDA_ERROR_MAP_FAILED;
    }
    memcpy(shared, block->start, block->size);
    munmap(shared, block->size);
    block->shared_file = file;
    shared =
        mmap(block->start, block->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0);
    return shared == MAP_FAILED ? CUDA_ERROR_MAP_FAILED : CUDA_SUCCESS;
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    ENTER(cuIpcGetMemHandle, NEEDS_CONTEXT);
    struct block *block = memory_find((void *)address, 1);
    if (!block || block->kind != MEMORY_DEVICE || block->origin != ORIGIN_ALLOCATED)
        return CUDA_ERROR_INVALID_VALUE;
    if (block->shared_file < 0)
        TRY(move_to_file(block));

    struct exported exported = {getpid(), block->shared_file, block->size};
    memset(handle, 0, sizeof *handle);
    memcpy(handle, &exported, sizeof exported);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags)
{
    ENTER(cuIpcOpenMemHandle_v2, NEEDS_CONTEXT);
    struct exported exported;
    memcpy(&exported, &handle, sizeof exported);
    if (flags & ~CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS)
        return CUDA_ERROR_INVALID_VALUE;
    if (exported.process == getpid())
        return CUDA_ERROR_INVALID_CONTEXT;

    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", exported.process, exported.file);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return CUDA_ERROR_INVALID_HANDLE;
    void *mapping = map_file(file, exported.size);
    close(file);
    if (!mapping)
        return CUDA_ERROR_MAP_FAILED;

    memory_adopt(mapping, exported.size, MEMORY_DEVICE, ORIGIN_IMPORTED);
    *address = (CUdeviceptr)mapping;
    return CUDA_SUCCESS;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address)
{
    ENTER(cuIpcCloseMemHandle, NEEDS_CONTEXT);
    return memory_free(memory_find_start((void *)address, ORIGIN_IMPORTED));
}

/* Fails for virtual memory too. */
CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *, void *)
{
    ENTER(cuMemRetainAllocationHandle, NEEDS_INIT);
    return CUDA_ERROR_INVALID_VALUE;
}

/* An entry point from a future driver. It gives the host a live view of device memory. */
__attribute__((visibility("default"))) CUresult cuFutureMapToHost(void **view, CUdeviceptr address)
{
    ENTER(cuFutureMapToHost, NEEDS_CONTEXT);
    if (memory_kind_of((void *)address) != MEMORY_DEVICE)
        return CUDA_ERROR_INVALID_VALUE;
    *view = (void *)address;
    return CUDA_SUCCESS;
}
