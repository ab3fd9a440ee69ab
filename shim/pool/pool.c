#include "pool.h"

#include "base/hazards.h"
#include "driver/api.h"
#include "driver/context_table.h"
#include "graph/graph_cache.h"
#include "stream/idle.h"
#include "sync/deferred.h"
#include "sync/progress_channel.h"
#include "zero_fill.h"

#include <sys/param.h>

typedef void free_function(struct context *context, const struct allocation *allocation);

static void add_entry(struct context *context, const struct allocation *allocation)
{
    struct pool *pool = context->pool;
    size_t bytes = pool->bytes + allocation->size;

    allocation_set_cached(allocation->start);
    pool->entries[pool->count++] = (struct cached_allocation){
        *allocation, this_thread.call_start_time, deferred_get_last(context)};
    atomic_store_explicit(&pool->bytes, bytes, memory_order_relaxed);
    if (bytes > context->counters.pool_peak_bytes)
        context->counters.pool_peak_bytes = bytes;
    progress_limit_sleep(SLEEP_FOR_POOL_TICK);
}

static struct allocation remove_entry(struct pool *pool, unsigned index)
{
    struct allocation allocation = pool->entries[index].allocation;

    memmove(&pool->entries[index], &pool->entries[index + 1],
            (--pool->count - index) * sizeof *pool->entries);
    atomic_store_explicit(&pool->bytes, pool->bytes - allocation.size, memory_order_relaxed);
    return allocation;
}

static void free_in_driver(struct context *, const struct allocation *allocation)
{
    if (allocation->kind == ALLOCATION_PINNED)
        driver.cuMemFreeHost((void *)allocation->start);
    else
        driver.cuMemFree(allocation->start);
}

/* Unlike cuMemFree, this does not wait for the kernels of other streams. */
static void free_in_stream_order(struct context *context, const struct allocation *allocation)
{
    struct stream *stream = stream_get_private(context);

    if (!stream) {
        free_in_driver(context, allocation);
        return;
    }
    deferred_order_stream(context, stream);
    driver.cuMemFreeAsync(allocation->start, stream->handle);
    driver.cuStreamSynchronize(stream->handle);
}

static void evict_entry(struct context *context, unsigned index, free_function *free_memory)
{
    struct context_guard guard = context_enter(context);
    struct allocation allocation = remove_entry(context->pool, index);

    flush_batch(context); /* its zero fill may still be buffered */
    graph_cache_evict_users(context, &allocation);
    allocation_remove(allocation.start, true);
    free_memory(context, &allocation);
    context_leave(guard);
}

/* With peer access, the driver's free also waits for the peers' kernels. */
bool pool_is_enabled(const struct context *context)
{
    return process.settings.pool && context_may_optimize(context) &&
           !hazard_is_set(HAZARD_PEER_ACCESS);
}

/* The host may read managed memory at once, and no stream orders that behind the zero fill. */
static bool is_filling(const struct context *context, const struct cached_allocation *entry)
{
    return entry->allocation.kind == ALLOCATION_MANAGED &&
           entry->fill_wait_number > context->deferred->last_retired;
}

/* As a rule, the program's next wait retires the fills, and a few more blocks bridge the time. */
static bool has_fill_backlog(const struct context *context)
{
    size_t count = 0, bytes = 0;

    for (unsigned i = 0; i < context->pool->count; i++) {
        const struct cached_allocation *entry = &context->pool->entries[i];

        if (is_filling(context, entry)) {
            count++;
            bytes += entry->allocation.size;
        }
    }
    return count >= MAX_FILLING_BLOCKS || bytes >= MAX_FILLING_BYTES;
}

/* Returns the index of the newest of the smallest matches, or -1. */
static int find_entry(const struct context *context, const struct allocation *request,
                      size_t max_padding)
{
    const struct pool *pool = context->pool;
    int best_index = -1;

    for (int index = (int)pool->count - 1; index >= 0; index--) {
        const struct allocation *allocation = &pool->entries[index].allocation;

        if (allocation->size < request->size || allocation->size - request->size > max_padding ||
            allocation->kind != request->kind || allocation->flags != request->flags ||
            is_filling(context, &pool->entries[index]))
            continue;
        best_index = index;
        if (allocation->size == request->size)
            break;
        max_padding = allocation->size - request->size - 1;
    }
    return best_index;
}

/* Returns the index of the entry that serves `request`, or -1, and sets its padding. */
static int choose_entry(struct context *context, struct allocation *request)
{
    struct pool *pool = context->pool;
    int index = find_entry(context, request, 0);
    bool is_recurring = admission_note_request(&pool->admission, request->size, index >= 0);

    if (request->kind != ALLOCATION_DEVICE)
        return index;
    size_classes_note_request(&pool->classes, is_recurring);
    if (is_recurring)
        return index;

    struct padding_choice padding = size_classes_choose_padding(&pool->classes, request->size);

    request->padding = padding.of_new;
    return padding.max_cached ? find_entry(context, request, padding.max_cached) : -1;
}

static void ensure_zero(struct context *context, const struct allocation *allocation)
{
    if (allocation->kind == ALLOCATION_PINNED) {
        context_release(context);
        memset((void *)allocation->start, 0, allocation->size);
        context_reacquire(context);
    } else if (context->shares_device) {
        drain_context(context); /* another context's work is not ordered behind the zero fill */
    }
}

bool pool_take(struct context *context, struct allocation *request)
{
    struct pool *pool = context->pool;

    assert_locked(context);
    if (request->kind == ALLOCATION_MANAGED && has_fill_backlog(context))
        drain_context(context);
    if (!pool_is_enabled(context))
        return false;

    enum pool_miss miss = admission_explain_miss(&pool->admission, request->size);
    int index = choose_entry(context, request);

    if (index < 0) {
        context->counters.pool_misses_by_cause[miss]++;
        size_classes_note_miss(&pool->classes, request->size);
        return false;
    }
    request->start = remove_entry(pool, index).start;
    allocation_recycle(request->start, request->size);
    context->counters.pool_hits++;
    context->benefit_points += POOL_HIT_POINTS;
    context->gain_count++;
    if (request->kind == ALLOCATION_MANAGED)
        fault_probe_note_recycling(&pool->fault_probe, request->start);
    ensure_zero(context, request);
    return true;
}

bool pool_note_free(struct context *context, const struct allocation *allocation)
{
    if (allocation->kind == ALLOCATION_DEVICE)
        size_classes_note_free(&context->pool->classes);
    if (allocation->kind == ALLOCATION_MANAGED)
        fault_probe_note_free(&context->pool->fault_probe, allocation->start);
    return admission_note_free(&context->pool->admission, allocation->size);
}

/* Any context may be using host-visible memory, and the free's barrier covers only this one. */
bool pool_accepts(const struct context *context, const struct allocation *allocation)
{
    if (allocation->kind == ALLOCATION_MANAGED &&
        !fault_probe_allows_caching(&context->pool->fault_probe))
        return false;
    return pool_is_enabled(context) && allocation_is_poolable(allocation) &&
           (allocation_is_device_block(allocation) || !has_several_contexts()) &&
           allocation->size + allocation->padding <= process.settings.pool_limit &&
           (allocation->padding || admission_accepts(&context->pool->admission, allocation->size));
}

static bool flush_and_wait_until_idle(struct context *context)
{
    if (context_get_state(context) != CONTEXT_ACTIVE)
        return false;

    struct context_guard guard = context_enter(context);

    flush_batch(context);

    bool is_idle = wait_until_idle(context);

    context_leave(guard);
    return is_idle;
}

static bool make_space(struct context *context, size_t size)
{
    while (context->pool->count == MAX_POOL_ALLOCATIONS ||
           size > process.settings.pool_limit - context->pool->bytes) {
        if (!flush_and_wait_until_idle(context))
            return false;
        evict_entry(context, 0, free_in_driver);
    }
    return true;
}

/* The padding of a recycled allocation is still zero. */
static size_t count_dirty_bytes(const struct allocation *allocation)
{
    return allocation->size + (allocation->is_recycled
                                   ? MIN(allocation->padding, PADDING_FILL_MARGIN)
                                   : allocation->padding);
}

bool pool_put(struct context *context, const struct allocation *allocation)
{
    struct allocation whole = allocation_include_padding(*allocation);
    bool is_device = allocation->kind != ALLOCATION_PINNED;

    assert_locked(context);
    if (!pool_is_enabled(context) || !make_space(context, whole.size) ||
        (is_device && !zero_fill(context, allocation->start, count_dirty_bytes(allocation))))
        return false;
    add_entry(context, &whole);
    if (is_device && allocation->size > MAX_ASYNC_ZERO_FILL)
        drain_context(context);
    return true;
}

void pool_end_retention(struct context *context)
{
    struct context_guard guard =
        pool_is_retaining(context) ? context_enter(context) : (struct context_guard){};

    retention_release(&context->pool->retention, context->device);
    context_leave(guard);
}

/* The default memory pool belongs to the device, and its live bytes are counted for the process. */
static bool may_retain(const struct context *context)
{
    return pool_is_enabled(context) && !has_several_contexts() && !retention_is_blocked();
}

void pool_note_async_allocation(struct context *context, size_t size)
{
    if (!may_retain(context) || size > process.settings.pool_limit ||
        !retention_note_allocation(&context->pool->retention, !context->has_unreleased_memory))
        pool_end_retention(context);
}

void pool_note_async_free(struct context *context)
{
    if (may_retain(context))
        retention_note_free(&context->pool->retention, context->device,
                            process.settings.pool_limit - context->pool->bytes);
    else
        pool_end_retention(context);
}

void pool_evict(struct context *context, uintptr_t start)
{
    for (unsigned i = context->pool->count; i-- > 0;)
        if (context->pool->entries[i].allocation.start == start)
            evict_entry(context, i, free_in_driver);
}

void pool_evict_all(struct context *context)
{
    pool_end_retention(context);
    while (context->pool->count)
        evict_entry(context, 0, free_in_driver);
}

bool pool_evict_if_idle(struct context *context, uintptr_t start)
{
    bool is_idle = flush_and_wait_until_idle(context);

    if (is_idle)
        pool_evict(context, start);
    return is_idle;
}

void pool_evict_all_if_idle(struct context *context)
{
    pool_end_retention(context);
    if (context->pool->count && flush_and_wait_until_idle(context))
        pool_evict_all(context);
}

void pool_evict_expired(struct context *context)
{
    const struct pool *pool = context->pool;

    /* The process is not active during its exit, when the driver may be shutting down. */
    if (pool_is_retaining(context) && process_is_active() &&
        get_time() - pool->retention.last_free_time > POOL_LIFETIME)
        pool_end_retention(context);
    while (pool->count && get_time() - pool->entries[0].free_time > POOL_LIFETIME &&
           flush_and_wait_until_idle(context))
        evict_entry(context, 0, free_in_driver);
}

void pool_release_memory(struct context *context)
{
    pool_evict_all_if_idle(context);
    for (unsigned i = context->pool->count; i-- > 0;)
        if (allocation_is_device_block(&context->pool->entries[i].allocation))
            evict_entry(context, i, free_in_stream_order);
}

size_t pool_count_obtainable_bytes(const struct context *context)
{
    size_t bytes = 0;

    for (unsigned i = 0; i < context->pool->count; i++) {
        const struct allocation *allocation = &context->pool->entries[i].allocation;

        if (allocation_is_device_block(allocation))
            bytes += allocation->size - allocation->size % SLAB_BYTES;
    }
    return bytes;
}

size_t pool_count_occupied_bytes(const struct context *context)
{
    return pool_get_bytes(context) + context->pool->count * SLAB_BYTES;
}

void pool_reset(struct context *context)
{
    retention_release(&context->pool->retention, context->device); /* it outlives the context */
    context->pool->retention.threshold = 0;
    context->pool->count = 0;
    context->pool->bytes = 0;
    context->pool->pitches = (struct pitch_table){};
    context->pool->classes = (struct size_classes){};
    context->pool->textures = (struct texture_cache){};
}
