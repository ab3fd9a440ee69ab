/* Every block of memory that the driver knows. Device memory is host memory underneath. */
#ifndef SIM_MEMORY_H
#define SIM_MEMORY_H

#include "handle.h"

enum memory_kind { MEMORY_PAGEABLE, MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED };

enum memory_origin {
    ORIGIN_ALLOCATED,
    ORIGIN_REGISTERED,
    ORIGIN_VARIABLE,
    ORIGIN_IMPORTED,
    ORIGIN_MAPPED
};

struct block {
    struct handle handle;
    char *start;
    size_t size;
    enum memory_kind kind;
    enum memory_origin origin;
    unsigned long long id;
    unsigned host_flags;
    bool sync_memops;
    bool is_in_default_pool;
    bool is_read_mostly, is_prefetched;
    int shared_file; /* -1 until exported */
};

/* The block that overlaps this range, if any. */
struct block *memory_find(const void *start, size_t size);
enum memory_kind memory_kind_of(const void *address);

/* Whether one block holds the whole range. */
bool memory_holds(const void *start, size_t size);

/* Makes a range known, as a block of the current context. */
struct block *memory_adopt(void *start, size_t size, enum memory_kind kind,
                           enum memory_origin origin);

/* Waits for the block's whole context, as the real driver does, and then frees it. */
CUresult memory_free(struct block *block);

/* The block that starts exactly here and came this way, if any. */
struct block *memory_find_start(const void *start, enum memory_origin origin);

/* Device memory that the driver uses itself until the context ends, if there is room. */
void memory_take_for_driver(CUcontext context, size_t size);
void memory_return_from_driver(CUcontext context);

/* The memory of a device's default memory pool. */
struct pool_memory {
    size_t live_bytes, release_threshold;
    size_t idle_bytes; /* freed and waited for, but not returned to the device */
};

struct pool_memory *memory_get_default_pool(CUdevice device);

/* Returns idle memory to the device until that pool holds at most `max_bytes`, if it can. */
void memory_trim_default_pool(CUdevice device, size_t max_bytes);

/* Frees a block of device memory at once, but keeps its bytes until memory_release_freed. */
void memory_free_to_pool(struct block *block);

/* Returns the memory of stream-ordered frees to the device, as far as the threshold demands. */
void memory_release_freed(CUcontext context);

CUresult memory_allocate(CUdeviceptr *address, size_t size, enum memory_kind kind);

#endif
