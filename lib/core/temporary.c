#include "temporary.h"

#include "backend.h"

static void allocate(struct call *call, struct temporary *temporary)
{
    const slip_allocator *allocator = call->exec.allocator;

    if (allocator)
        temporary->memory =
            allocator->allocate(allocator->state, temporary->size, call->exec.stream);
    else
        call->backend->allocate(call, temporary);
}

static void release(struct call *call, const struct temporary *temporary)
{
    const slip_allocator *allocator = call->exec.allocator;

    if (allocator)
        allocator->release(allocator->state, temporary->memory, temporary->size, call->exec.stream);
    else
        call->backend->release(call, temporary);
}

void *sl_temporary(struct call *call, size_t size)
{
    struct temporary temporary = {.size = size ? size : 1};

    if (!failed(call) && call->temporary_count < MAX_TEMPORARIES)
        allocate(call, &temporary);
    if (!temporary.memory) {
        sl_fail(call, SLIP_OUT_OF_MEMORY, "no memory for a temporary of %zu bytes", size);
        return NULL;
    }
    call->temporaries[call->temporary_count++] = temporary;
    if ((uintptr_t)temporary.memory % 16 == 0)
        return temporary.memory;
    sl_fail(call, SLIP_BAD_ARGUMENT, "the allocator's memory is not aligned to 16 bytes");
    return NULL;
}

slip_range sl_temporary_range(struct call *call, slip_type type, int64_t length)
{
    size_t size;

    if (__builtin_mul_overflow(length, type.size, &size))
        sl_fail(call, SLIP_OUT_OF_MEMORY, "a temporary would exceed the address space");
    return slip_array(type, sl_temporary(call, size), length);
}

bool sl_is_temporary(const struct call *call, const void *address)
{
    for (int i = 0; i < call->temporary_count; i++)
        if ((uintptr_t)address - (uintptr_t)call->temporaries[i].memory < call->temporaries[i].size)
            return true;
    return false;
}

void sl_temporaries_release(struct call *call)
{
    while (call->temporary_count > 0)
        release(call, &call->temporaries[--call->temporary_count]);
}
