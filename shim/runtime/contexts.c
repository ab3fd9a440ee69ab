#include "contexts.h"

#include "benefit.h"
#include "driver/api.h"
#include "driver/context_table.h"
#include "graph/batch.h"
#include "graph/branches.h"
#include "graph/graph_cache.h"
#include "kernel/kernel_table.h"
#include "kernel/modules.h"
#include "lifecycle.h"
#include "memory/pointer_scan.h"
#include "pool/pool.h"
#include "progress_thread.h"
#include "report/snapshot.h"
#include "stream/event_table.h"
#include "stream/queue_depth.h"
#include "stream/trial_timer.h"
#include "submit/code_change.h"
#include "submit/drain.h"
#include "submit/forward.h"
#include "sync/deferred.h"
#include "sync/host_pause.h"
#include "sync/interleaving.h"
#include "sync/overlap.h"
#include "sync/scheduler.h"
#include "transfer/bounce.h"
#include "transfer/helper_kernels.h"
#include "transfer/pipeline.h"
#include "transfer/redirect.h"

#include <sys/mman.h>

#define HOPPER_GENERATION 9

struct context_storage {
    struct context context;
#define DEFINE_PART(tag, member) alignas(CACHE_LINE_BYTES) struct tag member;
    CONTEXT_PARTS(DEFINE_PART)
};

static struct {
    pthread_mutex_t mutex; /* serializes additions to the table; taken before a context's lock */
    atomic_bool has_managed_memory, has_exclusive_managed_access;
} registry = {.mutex = PTHREAD_MUTEX_INITIALIZER};

/* The pages are zero, and most are never touched. */
static struct context *create_record(void)
{
    struct context_storage *storage =
        mmap(nullptr, sizeof *storage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (storage == MAP_FAILED)
        return nullptr;

    struct context *context = &storage->context;

#define LINK_PART(tag, member) context->member = &storage->member;
    CONTEXT_PARTS(LINK_PART)
    pthread_mutex_init(&context->mutex, nullptr);
    stream_table_init(context);
    graph_cache_init(context);
    scheduler_note_idle(context);
    context_table.records[context_table.record_count] = context;
    context_table.record_count++;
    return context;
}

static struct context *get_unused_record(void)
{
    FOR_EACH_CONTEXT (context)
        if (!context->handle)
            return context;
    if (context_table.record_count == MAX_CONTEXTS) {
        process_disable("the program works in more contexts than we can follow");
        return nullptr;
    }

    struct context *context = create_record();

    if (!context)
        process_disable_and_log("out of memory");
    return context;
}

/* Leaves `primary` NULL if the device's primary context is not active. */
static bool query_primary(CUdevice device, CUcontext *primary)
{
    unsigned flags;
    int is_active;

    if (driver.cuDevicePrimaryCtxGetState(device, &flags, &is_active) != CUDA_SUCCESS)
        return false;
    if (!is_active)
        return true;
    if (driver.cuDevicePrimaryCtxRetain(primary, device) != CUDA_SUCCESS)
        return false;
    driver.cuDevicePrimaryCtxRelease(device);
    return true;
}

static int query_attribute(CUdevice device, CUdevice_attribute attribute, int fallback)
{
    driver.cuDeviceGetAttribute(&fallback, attribute, device);
    return fallback;
}

static void publish_context(struct context *context, CUcontext handle, CUdevice device)
{
    context->device = device;
    context->shares_device = false;
    FOR_EACH_CONTEXT (other)
        if (other->handle && other->device == device)
            other->shares_device = context->shares_device = true;
    context->has_programmatic_launch =
        query_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0) >=
        HOPPER_GENERATION;
    if (query_attribute(device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 1))
        scan_note_pageable_access();
    if (!query_attribute(device, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 0))
        registry.has_exclusive_managed_access = true;
    context->suspend_reason[0] = '\0';
    context_table.live_count++;
    context->handle = handle;
}

static void add_context(CUcontext handle)
{
    CUcontext primary = nullptr;
    CUdevice device;
    unsigned flags;

    /* A context that was reset stays current, and refuses these. */
    if (driver.cuCtxGetDevice(&device) != CUDA_SUCCESS ||
        driver.cuCtxGetFlags(&flags) != CUDA_SUCCESS || !query_primary(device, &primary))
        return;
    if (flags & CU_CTX_SYNC_MEMOPS) {
        process_disable("CU_CTX_SYNC_MEMOPS makes every copy and memset synchronous");
        return;
    }
    if (!progress_thread_start() || !lifecycle_hook_process_exit()) {
        process_disable_and_log("cannot start a thread");
        return;
    }

    snapshot_start();

    struct context *context = get_unused_record();

    if (!context)
        return;
    context_lock(context);
    context->is_primary = primary == handle;
    if (deferred_create_events(context))
        publish_context(context, handle, device);
    context_unlock(context);
}

static void check_managed_memory(struct context *held)
{
    if (registry.has_managed_memory && registry.has_exclusive_managed_access)
        disable_and_drain(held,
                          "on this device, any running kernel bars the host from managed memory");
}

void note_managed_memory(struct api_call *call)
{
    registry.has_managed_memory = true;
    check_managed_memory(call->context);
}

void claim_context(struct api_call *call)
{
    if (call->context || !process_is_active())
        return;

    CUcontext handle = get_current_handle();

    if (!handle)
        return;
    pthread_mutex_lock(&registry.mutex);
    if (!context_find(handle))
        add_context(handle);
    pthread_mutex_unlock(&registry.mutex);

    /* So far, no work was taken to involve another context, and pools could hold pinned memory. */
    if (context_table.live_count == 2)
        evict_idle_pools(nullptr);
    quiesce_all_contexts(nullptr);
    check_managed_memory(nullptr);
    call->context = context_find_and_lock(handle);
    if (call->context)
        lifecycle_hook_thread_exit();
}

/* Drops everything that has ended with the context. */
static void remove_context(struct context *context)
{
    bool is_last = --context_table.live_count == 0;

    deferred_retire(context, deferred_get_last(context));
    deferred_publish(context);
    stream_table_clear(context);
    event_table_clear(context);
    pipeline_reset(context);
    pool_reset(context);
    *context->queue_probe = (struct queue_probe){};
    *context->helpers = (struct helper_kernels){};
    *context->overlap = (struct overlap){};
    *context->branches = (struct branch_order){};
    *context->timer = (struct trial_timer){};
    *context->bounce = (struct bounce_buffer){};
    *context->monitor = (struct benefit_monitor){};
    context->redirection->slot_count = 0;
    context->pass_through_epoch = 0;
    context->benefit_points = context->high_rate_launch_count = 0;
    allocations_remove_context(context, is_last);
    modules_remove_context(context->handle);
    if (is_last) {
        reach_reset();
        process.capture_count = 0;
    }
    context->handle = nullptr;
}

static bool has_primary_ended(CUdevice device)
{
    unsigned flags;
    int is_active = 0;

    if (driver.cuDevicePrimaryCtxGetState(device, &flags, &is_active) != CUDA_SUCCESS)
        process_disable_and_log("cannot tell whether the context has ended");
    return !is_active;
}

/* The context's lock is held throughout the driver's call, which keeps the progress thread out.
 * Graphs go first, while the driver still knows them. */
static CUresult end_context(struct api_call *call, CUcontext handle, bool is_release)
{
    drain_all_contexts(call->context);
    if (call->context)
        context_unlock(call->context);
    call->context = context_find_and_lock(handle);
    if (!call->context)
        return forward_call(call);
    reset_kernels(call->context);

    CUresult result = call_driver_directly(call);

    if (is_release ? has_primary_ended(call->context->device) : result == CUDA_SUCCESS)
        remove_context(call->context);
    context_unlock(call->context);
    call->context = nullptr;
    return result;
}

static CUcontext find_primary(CUdevice device)
{
    FOR_EACH_CONTEXT (context)
        if (context->handle && context->is_primary && context->device == device)
            return context->handle;
    return nullptr;
}

CUresult destroy_context(struct api_call *call, CUcontext handle)
{
    return end_context(call, handle, false);
}

CUresult reset_primary_context(struct api_call *call, CUdevice device)
{
    return end_context(call, find_primary(device), false);
}

CUresult release_primary_context(struct api_call *call, CUdevice device)
{
    return end_context(call, find_primary(device), true);
}
