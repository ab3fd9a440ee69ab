#include "compiler.h"

#include "context.h"
#include "driver.h"
#include "embedded.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>

#define NVRTC_FILE "libnvrtc.so.13"

#define NVRTC_FUNCTIONS(X)                                                                         \
    X(nvrtcVersion)                                                                                \
    X(nvrtcCreateProgram)                                                                          \
    X(nvrtcCompileProgram)                                                                         \
    X(nvrtcDestroyProgram)                                                                         \
    X(nvrtcGetErrorString)                                                                         \
    X(nvrtcGetProgramLogSize)                                                                      \
    X(nvrtcGetProgramLog)                                                                          \
    X(nvrtcGetCUBINSize)                                                                           \
    X(nvrtcGetCUBIN)

struct nvrtc {
    NVRTC_FUNCTIONS(FUNCTION_POINTER)
};

/* NVRTC opens this by name, without the search path along which it was itself found. */
static bool load_builtins(const struct nvrtc *nvrtc)
{
    char name[64];
    int major = 0, minor = 0;

    nvrtc->nvrtcVersion(&major, &minor);
    snprintf(name, sizeof name, "libnvrtc-builtins.so.%d.%d", major, minor);
    return dlopen(name, RTLD_LAZY);
}

static bool load_nvrtc(struct call *call, struct nvrtc *nvrtc)
{
    void *library = dlopen(NVRTC_FILE, RTLD_LAZY);
    bool is_whole = library;

#define BIND(name) is_whole = is_whole && (nvrtc->name = dlsym(library, #name));
    NVRTC_FUNCTIONS(BIND)
    if (is_whole && load_builtins(nvrtc))
        return true;
    sl_fail(call, SLIP_UNAVAILABLE, "cannot load NVRTC: %s", dlerror());
    return false;
}

static nvrtcResult fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                         nvrtcResult (*get)(nvrtcProgram, char *), struct text *text)
{
    size_t size;
    nvrtcResult result = get_size(program, &size);

    if (result != NVRTC_SUCCESS)
        return result;

    char *room = sl_text_extend(text, size);

    return room ? get(program, room) : NVRTC_ERROR_OUT_OF_MEMORY;
}

static void explain(struct call *call, const struct nvrtc *nvrtc, nvrtcProgram program,
                    nvrtcResult result)
{
    struct text log = {0};
    bool has_log = fetch(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, &log) ==
                   NVRTC_SUCCESS;

    if (result == NVRTC_ERROR_COMPILATION)
        sl_fail(call, SLIP_COMPILE_ERROR, "an expression or a struct does not compile:\n%s",
                has_log ? log.bytes : "");
    else
        sl_fail(call, result == NVRTC_ERROR_OUT_OF_MEMORY ? SLIP_OUT_OF_MEMORY : SLIP_UNAVAILABLE,
                "%s\n%s", nvrtc->nvrtcGetErrorString(result), has_log ? log.bytes : "");
    sl_text_free(&log);
}

static bool compile(struct call *call, const struct text *source, struct text *binary)
{
    char target[32];
    const char *options[] = {target, "-std=c++20", "-minimal", "-no-cache", "-w"};
    struct nvrtc nvrtc;
    nvrtcProgram program = NULL;

    if (!load_nvrtc(call, &nvrtc))
        return false;
    snprintf(target, sizeof target, "-arch=sm_%d", call->context->architecture);

    nvrtcResult result = nvrtc.nvrtcCreateProgram(&program, source->bytes, "slip", 0, NULL, NULL);

    if (result == NVRTC_SUCCESS)
        result = nvrtc.nvrtcCompileProgram(program, COUNT_OF(options), options);
    if (result == NVRTC_SUCCESS)
        result = fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, binary);
    if (result != NVRTC_SUCCESS)
        explain(call, &nvrtc, program, result);
    nvrtc.nvrtcDestroyProgram(&program);
    return result == NVRTC_SUCCESS;
}

static bool find_entries(struct call *call, const struct plan *plan, CUmodule module,
                         struct kernel *kernel)
{
    CUfunction entry, split_entry = NULL;
    int per_multiprocessor = 0;

    if (!DRIVER(call, cuModuleGetFunction, &entry, module, "slip_kernel") ||
        (plan->shape.splits_first &&
         !DRIVER(call, cuModuleGetFunction, &split_entry, module, "slip_split")) ||
        !DRIVER(call, cuOccupancyMaxActiveBlocksPerMultiprocessor, &per_multiprocessor, entry,
                plan->shape.threads, 0))
        return false;
    *kernel =
        (struct kernel){entry, split_entry, per_multiprocessor * call->context->multiprocessors};
    return true;
}

static bool load(struct call *call, const struct plan *plan, const struct text *binary,
                 struct kernel *kernel)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED; /* a first call may be captured */
    CUmodule module;

    sl_driver.cuThreadExchangeStreamCaptureMode(&mode);
    if (DRIVER(call, cuModuleLoadData, &module, binary->bytes) &&
        !find_entries(call, plan, module, kernel))
        sl_driver.cuModuleUnload(module);
    sl_driver.cuThreadExchangeStreamCaptureMode(&mode);
    return !failed(call);
}

static void write_identity(const struct call *call, struct text *source)
{
    sl_text_print(source, "/* NVRTC %d for sm_%d */\n", CUDA_VERSION, call->context->architecture);
}

struct compiler sl_device_compiler(const struct call *call)
{
    return (struct compiler){call->context, write_identity, &sl_device_dialect, compile, load};
}
