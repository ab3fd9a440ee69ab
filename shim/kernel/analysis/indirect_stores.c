#include "indirect_stores.h"

#include "bases.h"
#include "memory.h"

bool has_lost_pointer(const struct kernel *kernel)
{
    for (size_t index = 0; index < kernel->code->objects.count; index++) {
        if (kernel->objects[index].supplies_pointer && kernel->objects[index].is_written_indirectly)
            return true;
    }
    return false;
}

/* Returns false if the store can write any object. */
static bool resolve_store(struct kernel *kernel, const struct access *access)
{
    const struct resolution *resolution =
        resolve_address(kernel, normalize_address(kernel->algebra, access->address), false);
    for (size_t index = 0; index < resolution->bases.count; index++) {
        const struct object *object = resolution->bases.items[index].object;
        if (object && object->kind == OBJECT_ARGUMENT)
            fail_analysis(kernel->workspace, "the kernel can write to a parameter");
        if (object && object->kind == OBJECT_PRIVATE)
            kernel->objects[object->index].is_written_indirectly = true;
    }
    return resolution->flags == 0;
}

void find_indirect_stores(struct kernel *kernel)
{
    bool is_complete = true;
    for (size_t index = 0; index < kernel->accesses.count; index++) {
        const struct access *access = kernel->accesses.items[index];
        if (access->is_written && is_indirect_access(access))
            is_complete &= resolve_store(kernel, access);
    }
    if (is_complete && !has_lost_pointer(kernel))
        return;
    for (size_t index = 0; index < kernel->code->objects.count; index++) {
        const struct object *object = kernel->code->objects.items[index];
        kernel->objects[index].is_written_indirectly =
            object->kind == OBJECT_PRIVATE && object->is_address_taken;
    }
}
