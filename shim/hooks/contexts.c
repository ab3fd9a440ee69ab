/* The start of the driver, and the flags and the end of a context. */
#include "hooks.h"

#include "base/environment.h"
#include "current_call.h"
#include "submit/drain.h"
#include "submit/forward.h"
#include "submit/sharing.h"

/* The driver reads its environment here. */
CUresult on_init(void)
{
    if (is_variable_set("CUDA_LAUNCH_BLOCKING"))
        disable_and_drain(get_call()->context,
                          "CUDA_LAUNCH_BLOCKING makes every launch synchronous");
    return forward_call(get_call());
}

CUresult on_context_flags(unsigned flags)
{
    if (flags & CU_CTX_SYNC_MEMOPS)
        return forward_and_disable(get_call(),
                                   "CU_CTX_SYNC_MEMOPS makes every copy and memset synchronous");
    return drain_and_forward(get_call());
}

CUresult on_primary_flags(CUdevice, unsigned flags)
{
    return on_context_flags(flags);
}

CUresult on_context_destroy(CUcontext context)
{
    return destroy_context(get_call(), context);
}

CUresult on_primary_reset(CUdevice device)
{
    return reset_primary_context(get_call(), device);
}

CUresult on_primary_release(CUdevice device)
{
    return release_primary_context(get_call(), device);
}
