#include "endpoint.h"

#include "driver/api.h"
#include "driver/context.h"

#include <malloc.h>
#include <unistd.h>

#define PAGE_BYTES 4096

static uintptr_t heap_start = UINTPTR_MAX;

/* An earlier constructor may have grown the heap, and left its top unused. */
[[gnu::constructor]] static void note_heap_start(void)
{
    heap_start = (uintptr_t)sbrk(0) - mallinfo2().keepcost;
}

enum memory_side query_memory_side(CUdeviceptr address)
{
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                        CU_POINTER_ATTRIBUTE_IS_MANAGED};
    unsigned type = 0, is_managed = 0;

    if (driver.cuPointerGetAttributes(2, attributes, (void *[]){&type, &is_managed}, address) !=
            CUDA_SUCCESS ||
        is_managed)
        return SIDE_MANAGED;
    return type == CU_MEMORYTYPE_DEVICE ? SIDE_DEVICE : SIDE_HOST;
}

/* A program copies the same variable again and again, or many small objects on the heap. */
static enum memory_side get_unmapped_side(struct typed_address typed)
{
    static thread_local CUdeviceptr last_host_page;

    if (typed.type == CU_MEMORYTYPE_HOST && typed.address / PAGE_BYTES == last_host_page)
        return SIDE_HOST;
    if (typed.address >= heap_start && typed.address < (uintptr_t)sbrk(0))
        return SIDE_HOST;

    enum memory_side side = query_memory_side(typed.address);

    if (side == SIDE_HOST)
        last_host_page = typed.address / PAGE_BYTES;
    return side;
}

static enum memory_side get_allocation_side(const struct allocation *allocation)
{
    if (allocation->kind >= ALLOCATION_MANAGED)
        return SIDE_MANAGED;
    return allocation->kind >= ALLOCATION_RESULT_SLOTS ? SIDE_HOST : SIDE_DEVICE;
}

/* Inlined, its result is rebuilt field by field and then copied, which stalls store forwarding. */
[[gnu::noinline]] struct endpoint endpoint_locate(struct typed_address typed)
{
    if (!typed.type || typed.type == CU_MEMORYTYPE_ARRAY)
        return (struct endpoint){.side = typed.type ? SIDE_DEVICE : SIDE_NONE};

    struct allocation allocation = allocation_find(typed.address);

    struct endpoint endpoint = {.side = allocation.size ? get_allocation_side(&allocation)
                                                        : get_unmapped_side(typed),
                                .address = typed.address,
                                .is_shared = allocation.is_shared};

    /* Only the driver knows whether a mapping is accessible, and until when. */
    if (!allocation_is_mapping(&allocation))
        endpoint.allocation = allocation;
    return endpoint;
}

bool endpoint_may_be_foreign(const struct endpoint *endpoint, const struct context *context)
{
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_CONTEXT;
    CUcontext owner = nullptr;

    if (endpoint->side != SIDE_DEVICE)
        return false;
    if (endpoint->allocation.size)
        return endpoint->allocation.context != context;
    if (endpoint->address)
        driver.cuPointerGetAttributes(1, &attribute, (void *[]){(void *)&owner}, endpoint->address);
    return owner != context->handle;
}
