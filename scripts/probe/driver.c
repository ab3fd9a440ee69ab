#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

#include "probe.h"
#include "shim/driver/api.h"

#define QUOTE(name) #name
#define CALL(name, ...) ((__typeof__(name) *)look_up(QUOTE(name)))(__VA_ARGS__)

static void *library;

static CUresult not_supported(void)
{
    return CUDA_ERROR_NOT_SUPPORTED;
}

static void *look_up(const char *name)
{
    void *function = dlsym(library, name);

    return function ? function : (void *)not_supported;
}

static bool load(void)
{
    library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library)
        printf("absent %s\n", dlerror());
    return library;
}

void probe_driver(void)
{
#define NAME_OF(name) QUOTE(name),
    static const char *const needed[] = {DRIVER_FUNCTIONS(NAME_OF)};
    struct link_map *map;
    int version = 0;

    if (!load() || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0)
        return;

    CUresult result = CALL(cuDriverGetVersion, &version);

    printf("driver %d.%d %s\n", version / 1000, version % 1000 / 10, map->l_name);
    if (result == CUDA_ERROR_STUB_LIBRARY)
        puts("stub");
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++)
        if (!dlsym(library, needed[i]))
            printf("lacks %s\n", needed[i]);
}

static bool succeeds(CUresult result)
{
    const char *name = NULL;

    if (result == CUDA_SUCCESS)
        return true;
    CALL(cuGetErrorName, result, &name);
    if (result == CUDA_ERROR_NO_DEVICE)
        puts("none");
    else if (name)
        printf("failed %s\n", name);
    else
        printf("failed error %d\n", result);
    return false;
}

static bool ask(CUdevice device, CUdevice_attribute attribute, int *value)
{
    return succeeds(CALL(cuDeviceGetAttribute, value, attribute, device));
}

static void probe_gpu(int ordinal)
{
    CUdevice device = 0;
    char name[256] = "";
    int major = 0, minor = 0, hmm = 0, concurrent = 0;

    if (succeeds(CALL(cuDeviceGet, &device, ordinal)) &&
        succeeds(CALL(cuDeviceGetName, name, sizeof name, device)) &&
        ask(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major) &&
        ask(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor) &&
        ask(device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, &hmm) &&
        ask(device, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, &concurrent))
        printf("gpu %d %d.%d %d %d %s\n", ordinal, major, minor, hmm, concurrent, name);
}

void probe_gpus(void)
{
    int count = 0;

    if (!load() || !succeeds(CALL(cuInit, 0)) || !succeeds(CALL(cuDeviceGetCount, &count)) ||
        !succeeds(count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE))
        return;
    for (int ordinal = 0; ordinal < count; ordinal++)
        probe_gpu(ordinal);
}
