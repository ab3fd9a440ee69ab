/* The properties of functions and kernels. Neither family of calls takes the other's handles. */
#include "capture.h"
#include "context.h"
#include "device.h"
#include "module.h"

enum { ARCHITECTURE = 90 };

static CUresult get_parameter(const struct sim_kernel *code, size_t index, size_t *offset,
                              size_t *size)
{
    if (index >= SIM_MAX_PARAMETERS || code->parameters[index].size == 0)
        return CUDA_ERROR_INVALID_VALUE;
    *offset = code->parameters[index].offset;
    if (size)
        *size = code->parameters[index].size;
    return CUDA_SUCCESS;
}

static int get_attribute(CUfunction function, CUfunction_attribute attribute)
{
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
        return DEVICE_MAX_BLOCK_THREADS;
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        return function->max_shared_bytes;
    if (attribute == CU_FUNC_ATTRIBUTE_PTX_VERSION || attribute == CU_FUNC_ATTRIBUTE_BINARY_VERSION)
        return ARCHITECTURE;
    return 0;
}

static CUresult set_attribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
        return CUDA_SUCCESS;
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value < 0 ||
        value > DEVICE_MAX_SHARED_BYTES)
        return CUDA_ERROR_INVALID_VALUE;
    function->max_shared_bytes = value;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    ENTER(cuFuncGetParamInfo, NEEDS_INIT);
    TRY(capture_check_unsafe_call());
    TRY(handle_check(function, &function_kind));
    return get_parameter(function->code, index, offset, size);
}

CUresult cuFuncGetName(const char **name, CUfunction function)
{
    ENTER(cuFuncGetName, NEEDS_INIT);
    TRY(capture_check_unsafe_call());
    TRY(handle_check(function, &function_kind));
    *name = function->code->name;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function)
{
    ENTER(cuFuncGetModule, NEEDS_INIT);
    TRY(capture_check_unsafe_call());
    TRY(handle_check(function, &function_kind));
    *module = function->module;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    ENTER(cuFuncGetAttribute, NEEDS_INIT);
    TRY(handle_check(function, &function_kind));
    *value = get_attribute(function, attribute);
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    ENTER(cuFuncSetAttribute, NEEDS_INIT);
    TRY(handle_check(function, &function_kind));
    return set_attribute(function, attribute, value);
}

static CUresult function_of(CUkernel kernel, CUfunction *function)
{
    TRY(handle_check(kernel, &kernel_kind));
    return module_find_function(kernel, context_current(), function);
}

/* A kernel's attributes are kept in the current context, so only its device can be named. */
static CUresult function_on(CUdevice device, CUkernel kernel, CUfunction *function)
{
    if (device != context_current()->device)
        return CUDA_ERROR_NOT_SUPPORTED;
    return function_of(kernel, function);
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
    ENTER(cuKernelGetFunction, NEEDS_CONTEXT);
    return function_of(kernel, function);
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    ENTER(cuKernelGetParamInfo, NEEDS_INIT);
    TRY(handle_check(kernel, &kernel_kind));
    return get_parameter(kernel->code, index, offset, size);
}

CUresult cuKernelGetName(const char **name, CUkernel kernel)
{
    ENTER(cuKernelGetName, NEEDS_INIT);
    TRY(handle_check(kernel, &kernel_kind));
    *name = kernel->code->name;
    return CUDA_SUCCESS;
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device)
{
    ENTER(cuKernelGetAttribute, NEEDS_CONTEXT);
    CUfunction function;
    TRY(function_on(device, kernel, &function));
    *value = get_attribute(function, attribute);
    return CUDA_SUCCESS;
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device)
{
    ENTER(cuKernelSetAttribute, NEEDS_CONTEXT);
    CUfunction function;
    TRY(function_on(device, kernel, &function));
    return set_attribute(function, attribute, value);
}
