#include "code_change.h"

#include "driver/api.h"
#include "driver/context_table.h"
#include "forward.h"
#include "graph/graph_cache.h"
#include "kernel/kernel_table.h"
#include "kernel/modules.h"
#include "stream/trial_timer.h"
#include "sync/deferred.h"

void reset_kernels(struct context *context)
{
    struct context_guard guard = context_enter(context);

    drain_context(context);
    graph_cache_wait_for_build(context);
    flush_batch(context); /* another thread may have buffered more meanwhile */
    graph_cache_clear(context);
    trial_cancel(context, nullptr);
    kernel_table_clear(context);
    context_leave(guard);
}

static void visit_to_reset(struct context *context, void *)
{
    reset_kernels(context);
}

/* A handle need not be the current context's. */
static CUresult reset_all_and_forward(struct api_call *call)
{
    visit_all_contexts(call->context, visit_to_reset, nullptr);
    return forward_call(call);
}

CUresult unload_code(struct api_call *call, const void *handle)
{
    module_remove(handle);
    return reset_all_and_forward(call);
}

static CUresult change_attributes(struct api_call *call, const void *handle)
{
    if (attributes_are_volatile(handle))
        return forward_call(call);
    attributes_note_change(handle);
    return reset_all_and_forward(call);
}

CUresult set_function_attribute(struct api_call *call, CUfunction function,
                                CUfunction_attribute attribute, int value)
{
    int old;

    if (attributes_are_volatile(function) ||
        (driver.cuFuncGetAttribute(&old, attribute, function) == CUDA_SUCCESS && old == value))
        return forward_call(call);
    return change_attributes(call, function);
}

/* The program may launch the kernel by its function, so changes count for that. With another
 * context on the device, it has several functions. */
CUresult set_kernel_attribute(struct api_call *call, CUkernel kernel, CUdevice device,
                              CUfunction_attribute attribute, int value)
{
    const struct context *context = call->context;
    CUfunction function;
    int old;

    if (driver.cuKernelGetAttribute(&old, attribute, kernel, device) == CUDA_SUCCESS &&
        old == value)
        return forward_call(call);
    if (process.capture_count || !context || context->device != device || context->shares_device ||
        driver.cuKernelGetFunction(&function, kernel) != CUDA_SUCCESS)
        return reset_all_and_forward(call);
    return change_attributes(call, function);
}

/* A graph with an outdated hint gives the same results. */
CUresult set_cache_hint(struct api_call *call, const void *handle, enum cache_hint hint, int value)
{
    return attributes_exchange_hint(handle, hint, value) ? change_attributes(call, handle)
                                                         : forward_call(call);
}

CUresult set_context_limit(struct api_call *call, CUlimit limit, size_t value)
{
    size_t old;

    if (!process.capture_count && driver.cuCtxGetLimit(&old, limit) == CUDA_SUCCESS && old == value)
        return drain_and_forward(call);
    return reset_all_and_forward(call);
}
