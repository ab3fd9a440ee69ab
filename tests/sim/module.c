#include "module.h"

#include <string.h>

#include "capture.h"
#include "context.h"
#include "couriers.h"
#include "device.h"
#include "memory.h"

#define FATBIN_MAGIC 0xba55ed50u

struct CUmod_st {
    struct handle handle;
    const struct sim_image *image;
    CUfunction functions;
    CUlibrary library; /* NULL if the program loaded the module itself */
    CUmodule next_in_library;
};

struct CUlib_st {
    struct handle handle;
    const struct sim_image *image;
    CUkernel kernels;
    CUmodule modules; /* one for each context that has used it */
};

/* A context destroys its newest objects first, so a module's parts may have gone before it. */
static void release_module(void *object)
{
    CUmodule module = object;

    for (CUfunction function = module->functions; function; function = function->next)
        handle_destroy(function);
    for (const struct sim_variable *each = module->image->variables; each; each = each->next) {
        struct block *block = memory_find_start(each->address, ORIGIN_VARIABLE);
        if (block && block->handle.context == module->handle.context)
            handle_destroy(block);
    }
    if (module->library) {
        CUmodule *link = &module->library->modules;
        while (*link != module)
            link = &(*link)->next_in_library;
        *link = module->next_in_library;
    }
}

static struct handle_kind module_kind = {.size = sizeof(struct CUmod_st),
                                         .release = release_module};
struct handle_kind function_kind = {.size = sizeof(struct CUfunc_st)};
static struct handle_kind library_kind = {.size = sizeof(struct CUlib_st)};
struct handle_kind kernel_kind = {.size = sizeof(struct CUkern_st)};

struct fatbin_header {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t body_size;
};

/* Finds the host kernels that stand in for `code`. */
static CUresult find_image(const void *code, const struct sim_image **image)
{
    struct fatbin_header header;
    struct sim_trailer trailer;

    memcpy(&header, code, sizeof header);
    *image = code;
    if (header.magic == SIM_IMAGE_MAGIC)
        return CUDA_SUCCESS;

    bool is_fatbin = header.magic == FATBIN_MAGIC;
    size_t size = is_fatbin ? header.header_size + header.body_size : strlen(code) + 1;

    if (is_fatbin && (*image = couriers_in_place_of(code, size)))
        return CUDA_SUCCESS;
    if (!is_fatbin && !strstr(code, ".version"))
        return CUDA_ERROR_INVALID_IMAGE;
    memcpy(&trailer, (const char *)code + size, sizeof trailer);
    *image = trailer.image;
    return trailer.magic == SIM_IMAGE_MAGIC ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}

static CUmodule load(const struct sim_image *image, CUcontext context)
{
    CUmodule module = handle_create(&module_kind, context);
    module->image = image;

    for (const struct sim_kernel *code = image->kernels; code; code = code->next) {
        CUfunction function = handle_create(&function_kind, context);
        function->code = code;
        function->module = module;
        function->max_shared_bytes = DEVICE_DEFAULT_SHARED_BYTES;
        function->next = module->functions;
        module->functions = function;
    }
    for (const struct sim_variable *each = image->variables; each; each = each->next)
        if (!memory_find(each->address, each->size))
            memory_adopt(memset(each->address, 0, each->size), each->size,
                         each->managed ? MEMORY_MANAGED : MEMORY_DEVICE, ORIGIN_VARIABLE);
    return module;
}

static CUresult unload(CUmodule module)
{
    CUresult result = context_wait(module->handle.context);
    handle_destroy(module);
    return result;
}

CUresult cuModuleLoadData(CUmodule *module, const void *code)
{
    ENTER(cuModuleLoadData, NEEDS_CONTEXT);
    const struct sim_image *image;
    TRY(find_image(code, &image));
    TRY(context_wait(context_current()));
    *module = load(image, context_current());
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    ENTER(cuModuleUnload, NEEDS_CONTEXT);
    TRY(handle_check(module, &module_kind));
    return unload(module);
}

static CUresult get_function(CUfunction *found, CUmodule module, const char *name)
{
    for (CUfunction function = module->functions; function; function = function->next)
        if (strcmp(function->code->name, name) == 0) {
            *found = function;
            return CUDA_SUCCESS;
        }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    ENTER(cuModuleGetFunction, NEEDS_INIT);
    TRY(handle_check(module, &module_kind));
    return get_function(function, module, name);
}

static CUresult get_variable(CUdeviceptr *address, size_t *size, CUmodule module, const char *name)
{
    /* The real driver knows an imported function by name, and refuses it as a variable. */
    if (module->image->prints && strcmp(name, "vprintf") == 0)
        return CUDA_ERROR_INVALID_VALUE;

    for (const struct sim_variable *each = module->image->variables; each; each = each->next)
        if (strcmp(each->name, name) == 0) {
            if (address)
                *address = (CUdeviceptr)each->address;
            if (size)
                *size = each->size;
            return CUDA_SUCCESS;
        }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module, const char *name)
{
    ENTER(cuModuleGetGlobal_v2, NEEDS_CONTEXT);
    TRY(capture_check_unsafe_call());
    TRY(handle_check(module, &module_kind));
    return get_variable(address, size, module, name);
}

static CUmodule module_in(CUlibrary library, CUcontext context)
{
    for (CUmodule module = library->modules; module; module = module->next_in_library)
        if (module->handle.context == context)
            return module;

    CUmodule module = load(library->image, context);
    module->library = library;
    module->next_in_library = library->modules;
    return library->modules = module;
}

CUresult module_find_function(void *handle, CUcontext context, CUfunction *function)
{
    if (handle_is(handle, &kernel_kind)) {
        CUkernel kernel = handle;
        return get_function(function, module_in(kernel->library, context), kernel->code->name);
    }
    TRY(handle_check(handle, &function_kind));
    *function = handle;
    return (*function)->handle.context == context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuLibraryLoadData(CUlibrary *result, const void *data, CUjit_option *jit_options,
                           void **jit_values, unsigned jit_count, CUlibraryOption *options,
                           void **values, unsigned count)
{
    ENTER(cuLibraryLoadData, NEEDS_INIT);
    if ((jit_count && !(jit_options && jit_values)) || (count && !(options && values)))
        return CUDA_ERROR_INVALID_VALUE;
    const struct sim_image *image;
    TRY(find_image(data, &image));

    CUlibrary library = *result = handle_create(&library_kind, NULL);
    library->image = image;
    for (const struct sim_kernel *code = library->image->kernels; code; code = code->next) {
        CUkernel kernel = handle_create(&kernel_kind, NULL);
        kernel->code = code;
        kernel->library = library;
        kernel->next = library->kernels;
        library->kernels = kernel;
    }
    return CUDA_SUCCESS;
}

CUresult cuLibraryUnload(CUlibrary library)
{
    ENTER(cuLibraryUnload, NEEDS_INIT);
    TRY(handle_check(library, &library_kind));
    while (library->modules)
        TRY(unload(library->modules));
    for (CUkernel kernel = library->kernels; kernel; kernel = kernel->next)
        handle_destroy(kernel);
    handle_destroy(library);
    return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernel(CUkernel *found, CUlibrary library, const char *name)
{
    ENTER(cuLibraryGetKernel, NEEDS_INIT);
    TRY(handle_check(library, &library_kind));
    for (CUkernel kernel = library->kernels; kernel; kernel = kernel->next)
        if (strcmp(kernel->code->name, name) == 0) {
            *found = kernel;
            return CUDA_SUCCESS;
        }
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library)
{
    ENTER(cuLibraryGetKernelCount, NEEDS_INIT);
    TRY(handle_check(library, &library_kind));
    *count = 0;
    for (CUkernel kernel = library->kernels; kernel; kernel = kernel->next)
        ++*count;
    return CUDA_SUCCESS;
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned capacity, CUlibrary library)
{
    ENTER(cuLibraryEnumerateKernels, NEEDS_INIT);
    TRY(handle_check(library, &library_kind));
    for (CUkernel kernel = library->kernels; kernel && capacity--; kernel = kernel->next)
        *kernels++ = kernel;
    return CUDA_SUCCESS;
}

static CUresult get_module(CUmodule *module, CUlibrary library)
{
    TRY(handle_check(library, &library_kind));
    *module = module_in(library, context_current());
    return CUDA_SUCCESS;
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
    ENTER(cuLibraryGetModule, NEEDS_CONTEXT);
    return get_module(module, library);
}

CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *size, CUlibrary library, const char *name)
{
    ENTER(cuLibraryGetGlobal, NEEDS_CONTEXT);
    CUmodule module;
    TRY(get_module(&module, library));
    return get_variable(address, size, module, name);
}

CUresult cuLibraryGetManaged(CUdeviceptr *address, size_t *size, CUlibrary library,
                             const char *name)
{
    ENTER(cuLibraryGetManaged, NEEDS_CONTEXT);
    CUmodule module;
    CUdeviceptr found;
    TRY(get_module(&module, library));
    TRY(get_variable(&found, NULL, module, name));
    if (memory_kind_of((void *)found) != MEMORY_MANAGED)
        return CUDA_ERROR_NOT_FOUND;
    return get_variable(address, size, module, name);
}
