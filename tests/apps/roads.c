/* Reaches the driver without linking to it, by the road that the argument names. Each road runs
 * one loop of launches, waits and allocations on stream 0, and checks the result. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuda.h>

#include "harness/check.h"
#include "kernels/kernels.h"

enum { STEPS = 500, THREADS = 64, OLD_VERSION = 11080 };

struct road {
    const char *name;
    void *(*find)(const char *name, const char *symbol);
    bool per_thread;
};

static void *library;
static const struct road *road;

static void *symbol_in(void *handle, const char *symbol)
{
    static const char *const variants[] = {"", "_ptsz", "_ptds"};

    for (size_t i = road->per_thread ? COUNT_OF(variants) : 1; i-- > 0;) {
        char variant[128];
        snprintf(variant, sizeof variant, "%s%s", symbol, variants[i]);
        void *address = dlsym(handle, variant);
        if (address)
            return address;
    }
    return NULL;
}

static void *by_dlsym(const char *name, const char *symbol)
{
    (void)name;
    return symbol_in(library, symbol);
}

static void *by_global_scope(const char *name, const char *symbol)
{
    (void)name;
    EXPECT(dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL));
    return symbol_in(RTLD_DEFAULT, symbol);
}

static cuuint64_t stream_flag(void)
{
    return road->per_thread ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                            : CU_GET_PROC_ADDRESS_LEGACY_STREAM;
}

static void *by_old_resolver(const char *name, const char *symbol)
{
    CUresult (*resolve)(const char *, void **, int, cuuint64_t);
    void *address;

    (void)symbol;
    *(void **)&resolve = dlsym(library, "cuGetProcAddress");
    CHECK(resolve(name, &address, OLD_VERSION, stream_flag()));
    return address;
}

/* As the runtime does, asks the resolver for itself and uses the answer. */
static void *resolve_at(const char *name, int version, CUdriverProcAddressQueryResult *status)
{
    __typeof__(cuGetProcAddress) *resolve;
    void *address;

    *(void **)&resolve = dlsym(library, "cuGetProcAddress_v2");
    CHECK(resolve("cuGetProcAddress", (void **)&resolve, 12000, 0, NULL));
    CHECK(resolve(name, &address, version, stream_flag(), status));
    return address;
}

static void *by_resolver(const char *name, const char *symbol)
{
    (void)symbol;
    return resolve_at(name, 12000, NULL);
}

/* cuda.h maps a name to its newest symbol with a macro. */
#define EXPANDED(name) #name
#define CALL(name, ...) CHECK(((__typeof__(name) *)find(#name, EXPANDED(name)))(__VA_ARGS__))

static void *find(const char *name, const char *symbol)
{
    void *address = road->find(name, symbol);
    if (!address)
        FAIL("%s was not found", symbol);
    return address;
}

static CUcontext start(CUfunction *mix)
{
    CUcontext context;
    CUmodule module;

    CALL(cuInit, 0);
    CALL(cuDevicePrimaryCtxRetain, &context, 0);
    CALL(cuCtxSetCurrent, context);
    CALL(cuModuleLoadData, &module, basic_image.code);
    CALL(cuModuleGetFunction, mix, module, "mix");
    return context;
}

static void run_loop(CUfunction mix)
{
    __typeof__(cuLaunchKernel) *launch = find("cuLaunchKernel", "cuLaunchKernel");
    __typeof__(cuStreamSynchronize) *wait = find("cuStreamSynchronize", "cuStreamSynchronize");
    unsigned expected = 0, result;
    CUdeviceptr cells;

    CALL(cuMemAlloc, &cells, THREADS * sizeof(unsigned));
    CALL(cuMemsetD32, cells, 0, THREADS);
    for (unsigned step = 0; step < STEPS; step++) {
        CHECK(launch(mix, 1, 1, 1, THREADS, 1, 1, 0, NULL, (void *[]){&cells, &step}, NULL));
        CHECK(wait(NULL));
        expected = MIXED(expected, step);
    }
    CALL(cuMemcpyDtoH, &result, cells, sizeof result);
    EXPECT_EQUAL(result, expected);
    CALL(cuMemFree, cells);
}

/* One name has two signatures. The older takes no context, so it must ignore that register. */
static void expect_answers_by_version(CUcontext context)
{
    CUresult (*old_wait)(CUcontext) = resolve_at("cuCtxSynchronize", 2000, NULL);
    CUresult (*new_wait)(CUcontext) = resolve_at("cuCtxSynchronize", 13000, NULL);

    CHECK(old_wait((CUcontext)1));
    CALL(cuCtxSetCurrent, NULL);
    CHECK(new_wait(context));
    EXPECT_EQUAL(old_wait(context), CUDA_ERROR_INVALID_CONTEXT);
    CALL(cuCtxSetCurrent, context);
}

static void expect_unknown_names_to_be_absent(void)
{
    CUdriverProcAddressQueryResult status;

    EXPECT(!dlsym(library, "cuNoSuchCall") && dlerror());
    EXPECT(!resolve_at("cuNoSuchCall", 13000, &status));
    EXPECT_EQUAL(status, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

static void expect_harmless_calls_to_go_straight_to_the_driver(void)
{
    Dl_info info;
    EXPECT(dladdr(resolve_at("cuDeviceGetAttribute", 13000, NULL), &info));
    EXPECT(strstr(info.dli_fname, "libcuda.so"));
}

static void print_default_stream(void)
{
    unsigned long long id;
    CHECK(((__typeof__(cuStreamGetId) *)by_dlsym(NULL, "cuStreamGetId"))(NULL, &id));
    printf("default stream: %llu\n", id);
}

static const struct road roads[] = {
    {"dlsym", by_dlsym, false},
    {"dlsym_per_thread", by_dlsym, true},
    {"global_scope", by_global_scope, false},
    {"old_resolver", by_old_resolver, false},
    {"old_resolver_per_thread", by_old_resolver, true},
    {"resolver", by_resolver, false},
    {"resolver_per_thread", by_resolver, true},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < COUNT_OF(roads); i++)
        if (strcmp(argv[1], roads[i].name) == 0)
            road = &roads[i];
    if (!road) {
        fputs("usage: roads ROAD\n", stderr);
        return EXIT_MISUSED;
    }
    library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        FAIL("%s", dlerror());

    CUfunction mix;
    CUcontext context = start(&mix);
    run_loop(mix);
    expect_answers_by_version(context);
    expect_unknown_names_to_be_absent();
    expect_harmless_calls_to_go_straight_to_the_driver();
    print_default_stream();
    return EXIT_SUCCESS;
}
