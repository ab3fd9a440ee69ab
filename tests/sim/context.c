#include "context.h"

#include "capture.h"
#include "device.h"
#include "memory.h"
#include "queue.h"
#include "settings.h"

enum { MAX_DEPTH = 32 };

static struct handle_kind context_kind = {.size = sizeof(struct CUctx_st)};
static CUcontext primaries[MAX_DEVICES];
static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local int depth;

CUcontext context_current(void)
{
    return depth > 0 ? stack[depth - 1] : NULL;
}

bool context_is_active(CUcontext context)
{
    return handle_is(context, &context_kind) && context->active;
}

CUresult context_status(CUcontext context)
{
    if (!context)
        return CUDA_ERROR_INVALID_CONTEXT;
    return context->active ? context->fault : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult context_wait(CUcontext context)
{
    struct marks everything = {0};
    queue_mark_all(&everything, context, false);
    return queue_wait(&everything, context);
}

static CUcontext create(CUdevice device)
{
    CUcontext context = handle_create(&context_kind, NULL);
    context->device = device;
    return context;
}

static void activate(CUcontext context)
{
    static unsigned long long last_id;

    if (!context->active)
        context->id = ++last_id;
    context->active = true;
}

static void deactivate(CUcontext context)
{
    context_wait(context);
    handle_destroy_all_in(context);
    memory_return_from_driver(context);
    context->legacy_stream = context->per_thread_streams = NULL;
    context->fault = CUDA_SUCCESS;
    context->active = false;
}

static CUresult push(CUcontext context)
{
    if (!handle_is(context, &context_kind))
        return CUDA_ERROR_INVALID_CONTEXT;
    if (depth == MAX_DEPTH)
        return CUDA_ERROR_OUT_OF_MEMORY;
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

static CUresult find_primary(CUdevice device, CUcontext *primary)
{
    TRY(device_check(device));
    if (!primaries[device])
        primaries[device] = create(device);
    *primary = primaries[device];
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    ENTER(cuDevicePrimaryCtxRetain, NEEDS_INIT);
    TRY(find_primary(device, context));
    (*context)->retained++;
    activate(*context);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device)
{
    ENTER(cuDevicePrimaryCtxRelease_v2, NEEDS_INIT);
    CUcontext primary;
    TRY(find_primary(device, &primary));
    if (primary->retained == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (--primary->retained == 0)
        deactivate(primary);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device)
{
    ENTER(cuDevicePrimaryCtxReset_v2, NEEDS_INIT);
    CUcontext primary;
    TRY(find_primary(device, &primary));
    deactivate(primary);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    ENTER(cuDevicePrimaryCtxGetState, NEEDS_INIT);
    CUcontext primary;
    TRY(find_primary(device, &primary));
    *flags = primary->flags;
    *active = primary->active;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags)
{
    ENTER(cuDevicePrimaryCtxSetFlags_v2, NEEDS_INIT);
    CUcontext primary;
    TRY(find_primary(device, &primary));
    primary->flags = flags;
    return CUDA_SUCCESS;
}

static CUresult create_and_push(CUcontext *context, unsigned flags, CUdevice device)
{
    TRY(device_check(device));
    *context = create(device);
    (*context)->flags = flags;
    activate(*context);
    return push(*context);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    ENTER(cuCtxCreate_v2, NEEDS_INIT);
    return create_and_push(context, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                        CUdevice device)
{
    ENTER(cuCtxCreate_v4, NEEDS_INIT);
    if (parameters && (parameters->execAffinityParams || parameters->cigParams))
        return CUDA_ERROR_NOT_SUPPORTED;
    return create_and_push(context, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context)
{
    ENTER(cuCtxDestroy_v2, NEEDS_INIT);
    if (!handle_is(context, &context_kind) || context == primaries[context->device])
        return CUDA_ERROR_INVALID_CONTEXT;
    deactivate(context);
    if (context == context_current())
        depth--;
    handle_destroy(context);
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    ENTER(cuCtxGetCurrent, NEEDS_INIT | UNLOGGED | UNLOCKED);
    *context = context_current();
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    ENTER(cuCtxSetCurrent, NEEDS_INIT);
    if (context && !handle_is(context, &context_kind))
        return CUDA_ERROR_INVALID_CONTEXT;
    if (depth > 0)
        depth--;
    return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context)
{
    ENTER(cuCtxPushCurrent_v2, NEEDS_INIT);
    return push(context);
}

CUresult cuCtxPopCurrent_v2(CUcontext *context)
{
    ENTER(cuCtxPopCurrent_v2, NEEDS_INIT);
    if (depth == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (context)
        *context = context_current();
    depth--;
    return CUDA_SUCCESS;
}

/* Replaces NULL with the current context. A faulted context still answers queries. */
static CUresult resolve(CUcontext *context)
{
    if (!*context)
        *context = context_current();
    return *context && (*context)->active ? CUDA_SUCCESS : context_status(*context);
}

static CUresult get_device(CUdevice *device, CUcontext context)
{
    TRY(resolve(&context));
    *device = context->device;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    ENTER(cuCtxGetDevice, NEEDS_INIT);
    return get_device(device, NULL);
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    ENTER(cuCtxGetDevice_v2, NEEDS_INIT);
    return get_device(device, context);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
    ENTER(cuCtxGetId, NEEDS_INIT);
    TRY(resolve(&context));
    *id = context->id;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetFlags(unsigned *flags)
{
    ENTER(cuCtxGetFlags, NEEDS_CONTEXT);
    *flags = context_current()->flags;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetFlags(unsigned flags)
{
    ENTER(cuCtxSetFlags, NEEDS_CONTEXT);
    context_current()->flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCacheConfig(CUfunc_cache)
{
    ENTER(cuCtxSetCacheConfig, NEEDS_CONTEXT);
    return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit)
{
    ENTER(cuCtxGetLimit, NEEDS_CONTEXT);
    *value = 0;
    return CUDA_SUCCESS;
}

static CUresult synchronize(CUcontext context)
{
    TRY(resolve(&context));
    TRY(capture_check_context_wait(context));
    TRY(context_wait(context));
    memory_release_freed(context);
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
    ENTER(cuCtxSynchronize, NEEDS_INIT);
    return synchronize(NULL);
}

CUresult cuCtxSynchronize_v2(CUcontext context)
{
    ENTER(cuCtxSynchronize_v2, NEEDS_INIT);
    return synchronize(context);
}
