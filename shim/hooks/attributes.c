/* Calls that change how kernels run. */
#include "hooks.h"

#include "current_call.h"
#include "submit/code_change.h"

CUresult on_function_attribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    return set_function_attribute(get_call(), function, attribute, value);
}

CUresult on_kernel_attribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                             CUdevice device)
{
    return set_kernel_attribute(get_call(), kernel, device, attribute, value);
}

CUresult on_cache_preference(CUfunction kernel, CUfunc_cache preference)
{
    return set_cache_hint(get_call(), kernel, HINT_CACHE_CONFIG, preference);
}

CUresult on_shared_memory_preference(CUfunction kernel, CUsharedconfig preference)
{
    return set_cache_hint(get_call(), kernel, HINT_SHARED_MEMORY_CONFIG, preference);
}

CUresult on_context_cache_preference(CUfunc_cache preference)
{
    return set_cache_hint(get_call(), get_current_handle(), HINT_CACHE_CONFIG, preference);
}

CUresult on_context_shared_memory_preference(CUsharedconfig preference)
{
    return set_cache_hint(get_call(), get_current_handle(), HINT_SHARED_MEMORY_CONFIG, preference);
}

CUresult on_context_limit(CUlimit limit, size_t value)
{
    return set_context_limit(get_call(), limit, value);
}
