/* Loading and unloading device code, and the handles that lead to it. */
#include "hooks.h"

#include "current_call.h"
#include "driver/api.h"
#include "kernel/modules.h"
#include "loader/pending_loads.h"
#include "submit/code_change.h"
#include "submit/forward.h"

#include <string.h>

struct code_source {
    const void *data;
    const char *path; /* if `data` is NULL */
    bool is_preserved;
};

/* `handle` is where the driver stores the CUmodule or CUlibrary. New device code often comes with a
 * new host library, which may have bypassed the dlopen hook. */
static CUresult load_code(const void *handle, CUcontext owner, struct code_source source)
{
    struct api_call *call = get_call();
    const void *loaded;

    pending_loads_schedule_check();

    CUresult result = drain_and_forward(call);

    if (result != CUDA_SUCCESS || !process_is_active())
        return result;
    memcpy((void *)&loaded, handle, sizeof loaded);
    context_release(call->context);
    module_add(loaded, owner,
               source.data ? image_open(source.data, source.is_preserved)
                           : image_open_file(source.path));
    context_reacquire(call->context);
    return result;
}

CUresult on_module_load(CUmodule *module, const void *data)
{
    return load_code((void *)module, get_current_handle(), (struct code_source){.data = data});
}

CUresult on_module_load_file(CUmodule *module, const char *path)
{
    return load_code((void *)module, get_current_handle(), (struct code_source){.path = path});
}

CUresult on_library_load(CUlibrary *library, const void *data, CUjit_option *, void **, unsigned,
                         CUlibraryOption *options, void **values, unsigned count)
{
    struct code_source source = {.data = data};

    for (unsigned i = 0; options && values && i < count; i++)
        if (options[i] == CU_LIBRARY_BINARY_IS_PRESERVED)
            source.is_preserved = values[i];
    return load_code((void *)library, nullptr, source);
}

CUresult on_library_load_file(CUlibrary *library, const char *path)
{
    return load_code((void *)library, nullptr, (struct code_source){.path = path});
}

CUresult on_code_unload(const void *handle)
{
    return unload_code(get_call(), handle);
}

CUresult on_library_kernel(CUkernel *kernel, CUlibrary library)
{
    CUresult result = forward_call(get_call());

    if (result == CUDA_SUCCESS)
        module_add_alias(library, *kernel, nullptr);
    return result;
}

/* The driver fills only as many elements as the library has kernels. */
CUresult on_library_kernels(CUkernel *kernels, unsigned capacity, CUlibrary library)
{
    CUresult result = forward_call(get_call());
    unsigned count = 0;

    if (result == CUDA_SUCCESS)
        driver.cuLibraryGetKernelCount(&count, library);
    for (unsigned i = 0; i < count && i < capacity; i++)
        module_add_alias(library, kernels[i], nullptr);
    return result;
}

CUresult on_library_module(CUmodule *module, CUlibrary library)
{
    CUresult result = forward_call(get_call());

    if (result == CUDA_SUCCESS)
        module_add_alias(library, *module, get_current_handle());
    return result;
}

CUresult on_kernel_function(CUfunction *function, CUkernel kernel)
{
    CUresult result = forward_call(get_call());

    if (result == CUDA_SUCCESS)
        module_add_alias(kernel, *function, get_current_handle());
    return result;
}
