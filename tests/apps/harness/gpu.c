#include "gpu.h"

#include <stdlib.h>
#include <string.h>

static CUdevice device;
static bool is_stand_in;

CUcontext gpu_start(void)
{
    CUcontext context;
    char name[256];

    CHECK(cuInit(0));
    CHECK(cuDeviceGet(&device, 0));
    CHECK(cuDeviceGetName(name, sizeof name, device));
    is_stand_in = strcmp(name, SIM_DEVICE_NAME) == 0;
    CHECK(cuDevicePrimaryCtxRetain(&context, device));
    CHECK(cuCtxSetCurrent(context));
    return context;
}

int gpu_count_devices(void)
{
    int device_count;

    CHECK(cuDeviceGetCount(&device_count));
    return device_count;
}

CUcontext gpu_open_context(int index)
{
    int device_count = gpu_count_devices();
    CUcontext context;

    if (index < device_count) {
        CHECK(cuDevicePrimaryCtxRetain(&context, index));
    } else {
        CHECK(cuCtxCreate(&context, nullptr, 0, index % device_count));
        CHECK(cuCtxPopCurrent(&context));
    }
    return context;
}

bool gpu_is_stand_in(void)
{
    return is_stand_in;
}

int gpu_attribute(CUdevice_attribute attribute)
{
    int value;
    CHECK(cuDeviceGetAttribute(&value, attribute, device));
    return value;
}

bool gpu_loads_ptx(void)
{
    const char *value = getenv("WITH_PTX");

    return value && *value;
}

CUmodule gpu_load(const struct image *image)
{
    CUmodule module;
    CHECK(cuModuleLoadData(&module, gpu_loads_ptx() ? image->code_with_ptx : image->code));
    return module;
}

CUfunction gpu_function(CUmodule module, const char *name)
{
    CUfunction function;
    CHECK(cuModuleGetFunction(&function, module, name));
    return function;
}
