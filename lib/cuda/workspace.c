#include "workspace.h"

#include "context.h"
#include "core/temporary.h"
#include "driver.h"
#include "stream.h"

#define SMALLEST_BLOCK ((size_t)64 << 10)

static struct workspace *lock_if_owned(struct workspace *workspace, unsigned long long owner)
{
    if (workspace->owner != owner)
        return NULL;
    pthread_mutex_lock(&workspace->lock);
    if (workspace->owner == owner)
        return workspace;
    pthread_mutex_unlock(&workspace->lock);
    return NULL;
}

static struct workspace *lock_first(struct context *context, unsigned long long owner)
{
    struct workspace *found = NULL;

    for (int i = 0; !found && i < MAX_WORKSPACES; i++)
        found = lock_if_owned(&context->workspaces[i], owner);
    return found;
}

/* Null if the call cannot use a cache. */
static struct workspace *workspace_of(struct call *call)
{
    unsigned long long id;

    if (call->workspace || sl_is_capturing(call) || call->exec.allocator ||
        !DRIVER(call, cuStreamGetId, call->exec.stream, &id))
        return call->workspace;
    call->workspace = lock_first(call->context, id + 1);
    if (!call->workspace && (call->workspace = lock_first(call->context, 0)))
        call->workspace->owner = id + 1;
    return call->workspace;
}

void sl_workspace_leave(struct call *call)
{
    if (call->workspace)
        pthread_mutex_unlock(&call->workspace->lock);
    call->workspace = NULL;
}

static void *allocate(struct call *call, size_t size)
{
    CUdeviceptr memory;

    if (failed(call) || !DRIVER(call, cuMemAllocAsync, &memory, size, call->exec.stream))
        return NULL;
    return (void *)memory;
}

static bool release(struct call *call, void *memory)
{
    return DRIVER(call, cuMemFreeAsync, (CUdeviceptr)memory, call->exec.stream);
}

static bool empty(struct call *call, struct block *block)
{
    if (block->memory && !release(call, block->memory))
        return false;
    call->context->cached_bytes -= block->size;
    *block = (struct block){0};
    return true;
}

/* Leaves headroom, so that slowly growing inputs seldom reallocate. */
static bool grow(struct call *call, struct block *block, size_t size)
{
    struct context *context = call->context;

    if (size > context->cache_limit)
        return false;
    size += size / 8 + SMALLEST_BLOCK;
    if (context->cached_bytes - block->size + size > context->cache_limit || !empty(call, block))
        return false;
    block->memory = allocate(call, size);
    if (!block->memory)
        return false;
    block->size = size;
    context->cached_bytes += size;
    return true;
}

void sl_device_allocate(struct call *call, struct temporary *temporary)
{
    struct workspace *workspace = workspace_of(call);
    struct block *block = workspace ? &workspace->blocks[call->temporary_count] : NULL;

    temporary->is_cached =
        block && (block->size >= temporary->size || grow(call, block, temporary->size));
    temporary->memory = temporary->is_cached ? block->memory : allocate(call, temporary->size);
}

void sl_device_release(struct call *call, const struct temporary *temporary)
{
    if (!temporary->is_cached)
        release(call, temporary->memory);
}

static bool clear(struct call *call, void *memory, size_t size)
{
    return memory && DRIVER(call, cuMemsetD8Async, (CUdeviceptr)memory, 0, size, call->exec.stream);
}

/* A workspace's tag is 0 whenever its cells need clearing: when new, and when the tags wrap. */
void *sl_cells(struct call *call, size_t size, uint32_t *tag)
{
    struct workspace *workspace = workspace_of(call);

    if (workspace && workspace->cells.size < size) {
        workspace->cell_tag = 0;
        if (!grow(call, &workspace->cells, size))
            workspace = NULL;
    }
    if (!workspace) {
        void *cells = sl_temporary(call, size);

        *tag = 1;
        return clear(call, cells, size) ? cells : NULL;
    }
    if (workspace->cell_tag == 0 && !clear(call, workspace->cells.memory, workspace->cells.size))
        return NULL;
    *tag = workspace->cell_tag + 1;
    workspace->cell_tag = *tag == UINT32_MAX ? 0 : *tag;
    return workspace->cells.memory;
}

void sl_workspace_release(struct call *call)
{
    struct workspace *workspace = failed(call) ? nullptr : workspace_of(call);

    if (!workspace)
        return;

    bool is_empty = empty(call, &workspace->cells);

    for (int i = 0; i < MAX_TEMPORARIES; i++)
        is_empty &= empty(call, &workspace->blocks[i]);
    if (is_empty)
        workspace->owner = 0;
    call->has_queued_writes = true;
}
