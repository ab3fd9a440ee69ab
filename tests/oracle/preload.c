/* Traces every launch of an unmodified, single-threaded program on the CUDA 13 runtime, which gets
 * the driver's functions from dlsym and cuGetProcAddress. Fails the process at exit if an access
 * was mispredicted. */
#include "harness/check.h"
#include "tracer.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr size_t MAX_ARGUMENT_SIZE = 32768;

struct traced_library {
    CUlibrary handle;
    struct ptx_image image;
    struct traced_library *next;
};

struct traced_kernel {
    CUkernel handle;
    CUlibrary library;
    const char *name;
    struct kernel_summary *summary; /* NULL if the kernel is unknown */
    struct traced_kernel *next;
};

static struct traced_library *libraries;
static struct traced_kernel *kernels;

/* The options describe the original image, so they are dropped with it. */
static CUresult load_library(CUlibrary *handle, const void *code, CUjit_option *jit_options,
                             void **jit_values, unsigned jit_count, CUlibraryOption *options,
                             void **values, unsigned count)
{
    struct ptx_image image = extract_ptx_image(code);
    if (!image.text)
        return cuLibraryLoadData(handle, code, jit_options, jit_values, jit_count, options, values,
                                 count);
    struct traced_library *library = malloc(sizeof *library);
    EXPECT(library);
    *handle = load_traced_library(image);
    *library = (struct traced_library){*handle, image, libraries};
    libraries = library;
    return CUDA_SUCCESS;
}

/* Returns the copy of `name` in `library`, or NULL unless that defines the kernel `handle`. */
static const char *find_in_library(const struct traced_library *library, CUkernel handle,
                                   const char *name)
{
    const char *candidate;
    for (size_t index = 0; (candidate = ptx_module_get_kernel_name(library->image.module, index));
         index++) {
        CUkernel candidate_handle;
        if (strcmp(candidate, name) != 0)
            continue;
        CHECK(cuLibraryGetKernel(&candidate_handle, library->handle, name));
        return candidate_handle == handle ? candidate : nullptr;
    }
    return nullptr;
}

static const struct traced_kernel *get_kernel(CUkernel handle)
{
    for (const struct traced_kernel *kernel = kernels; kernel; kernel = kernel->next) {
        if (kernel->handle == handle)
            return kernel;
    }
    const char *name;
    CHECK(cuKernelGetName(&name, handle));
    for (const struct traced_library *library = libraries; library; library = library->next) {
        const char *own_name = find_in_library(library, handle, name);
        if (!own_name)
            continue;
        struct traced_kernel *kernel = malloc(sizeof *kernel);
        EXPECT(kernel);
        *kernel = (struct traced_kernel){handle, library->handle, own_name,
                                         analyze_kernel(library->image.module, name), kernels};
        return kernels = kernel;
    }
    FAIL("the program has no PTX for %s", name);
}

/* Returns the size of the packed arguments. */
static size_t pack_arguments(CUkernel kernel, void **parameters, unsigned char *arguments)
{
    size_t end = 0, offset, size;
    for (size_t index = 0; cuKernelGetParamInfo(kernel, index, &offset, &size) == CUDA_SUCCESS;
         index++) {
        end = offset + size;
        EXPECT(parameters && end <= MAX_ARGUMENT_SIZE);
        memcpy(arguments + offset, parameters[index], size);
    }
    return end;
}

static CUresult launch_kernel_with_config(const CUlaunchConfig *config, CUfunction function,
                                          void **parameters, void **extra)
{
    static unsigned char arguments[MAX_ARGUMENT_SIZE];
    const struct traced_kernel *kernel = get_kernel((CUkernel)function);

    start_trace(kernel->library);
    CUresult result = cuLaunchKernelEx(config, function, parameters, extra);
    if (result != CUDA_SUCCESS || !kernel->summary)
        return result;
    EXPECT_EQUAL(kernel->summary->argument_size,
                 pack_arguments(kernel->handle, parameters, arguments));

    struct traced_launch launch = {
        .library = kernel->library,
        .kernel_name = kernel->name,
        .summary = kernel->summary,
        .values = {arguments,
                   {config->gridDimX, config->gridDimY, config->gridDimZ},
                   {config->blockDimX, config->blockDimY, config->blockDimZ}},
    };
    size_t access_count;
    check_trace(&launch, &access_count);
    return CUDA_SUCCESS;
}

static CUresult launch_kernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                              unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                              unsigned shared_size, CUstream stream, void **parameters,
                              void **extra)
{
    CUlaunchConfig config = {grid_x,  grid_y,      grid_z, block_x, block_y,
                             block_z, shared_size, stream, nullptr, 0};
    return launch_kernel_with_config(&config, function, parameters, extra);
}

static void *get_hook(void *function);

/* cuda.h declares only the second version, and maps the plain name to it. */
#undef cuGetProcAddress
CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags);

static CUresult get_function_address(const char *name, void **function, int version,
                                     cuuint64_t flags, CUdriverProcAddressQueryResult *status)
{
    CUresult result = cuGetProcAddress_v2(name, function, version, flags, status);
    if (result == CUDA_SUCCESS)
        *function = get_hook(*function);
    return result;
}

static CUresult get_function_address_v1(const char *name, void **function, int version,
                                        cuuint64_t flags)
{
    return get_function_address(name, function, version, flags, nullptr);
}

/* Returns `function` if it has no hook. */
static void *get_hook(void *function)
{
    const struct {
        void *original, *hook;
    } hooks[] = {
        {cuGetProcAddress, get_function_address_v1},
        {cuGetProcAddress_v2, get_function_address},
        {cuLibraryLoadData, load_library},
        {cuLaunchKernel, launch_kernel},
        {cuLaunchKernelEx, launch_kernel_with_config},
    };
    for (size_t index = 0; index < COUNT_OF(hooks); index++) {
        if (hooks[index].original == function)
            return hooks[index].hook;
    }
    return function;
}

[[gnu::visibility("default")]] void *dlsym(void *restrict handle, const char *restrict name)
{
    typeof(dlsym) *next_dlsym = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return get_hook(next_dlsym(handle, name));
}

[[gnu::destructor]] static void report_at_exit(void)
{
    if (!report_totals()) {
        fflush(nullptr);
        _exit(EXIT_FAILURE);
    }
}
