#include "context.h"

#include "driver.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The part of the device's memory that cached temporaries may take. */
#define CACHE_FRACTION 8

static struct context *_Atomic contexts;

static bool adopt_context(struct call *call)
{
    CUstream stream = call->exec.stream;
    bool is_default = !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
    CUcontext handle;

    return DRIVER(call, cuInit, 0) &&
           (is_default ? DRIVER(call, cuDevicePrimaryCtxRetain, &handle, 0)
                       : DRIVER(call, cuStreamGetCtx, stream, &handle)) &&
           DRIVER(call, cuCtxSetCurrent, handle);
}

static bool describe(struct call *call, struct context *context)
{
    CUdevice device;
    int major, minor, reaches_pageable;
    size_t memory;

#define ASK(attribute, answer)                                                                     \
    DRIVER(call, cuDeviceGetAttribute, answer, CU_DEVICE_ATTRIBUTE_##attribute, device)
    if (!DRIVER(call, cuCtxGetDevice, &device) || !ASK(COMPUTE_CAPABILITY_MAJOR, &major) ||
        !ASK(COMPUTE_CAPABILITY_MINOR, &minor) ||
        !ASK(MULTIPROCESSOR_COUNT, &context->multiprocessors) ||
        !ASK(PAGEABLE_MEMORY_ACCESS, &reaches_pageable) ||
        !DRIVER(call, cuDeviceTotalMem, &memory, device))
        return false;
    context->architecture = 10 * major + minor;
    context->reaches_pageable = reaches_pageable;
    context->cache_limit = memory / CACHE_FRACTION;
    return true;
}

static struct context *make(struct call *call, unsigned long long id)
{
    struct context *context = calloc(1, sizeof *context);

    if (!context || !describe(call, context)) {
        sl_fail(call, SLIP_OUT_OF_MEMORY, "no host memory to describe the device");
        free(context);
        return NULL;
    }
    context->id = id;
    pthread_mutex_init(&context->slots_lock, NULL);
    for (int i = 0; i < MAX_WORKSPACES; i++)
        pthread_mutex_init(&context->workspaces[i].lock, NULL);
    return context;
}

static struct context *find(struct context *context, unsigned long long id)
{
    while (context && context->id != id)
        context = context->next;
    return context;
}

static struct context *add(struct call *call, unsigned long long id)
{
    struct context *made = make(call, id);

    while (made && !atomic_compare_exchange_weak(&contexts, &made->next, made)) {
        struct context *rival = find(made->next, id);

        if (rival) {
            free(made);
            return rival;
        }
    }
    return made;
}

bool sl_context_find(struct call *call)
{
    CUcontext handle = NULL;
    unsigned long long id;

    sl_driver.cuCtxGetCurrent(&handle); /* fails before cuInit */
    if ((!handle && !adopt_context(call)) || !DRIVER(call, cuCtxGetId, handle, &id))
        return false;
    call->context = find(contexts, id);
    if (!call->context)
        call->context = add(call, id);
    return call->context;
}
