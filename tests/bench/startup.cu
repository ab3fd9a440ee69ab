// Starts CUDA and gets one result. Prints when it had the result (ready_us, since the epoch), and
// how much of the time until then went into loading the driver, cuInit and creating the context
// (driver_us). Those three are nearly all of a start and of its noise, and a preload only passes
// them on, so the rest shows far more sharply what it adds.
#include <chrono>

#include <cuda.h>
#include <dlfcn.h>

#include "first_result.cuh"

static long now_us()
{
    using namespace std::chrono;

    return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

static void require(bool is_done, const char *step)
{
    if (is_done)
        return;
    std::fprintf(stderr, "startup: %s failed\n", step);
    std::exit(EXIT_FAILURE);
}

template <typename Function> static Function *look_up(void *driver, const char *name)
{
    void *function = dlsym(driver, name);

    require(function != nullptr, name);
    return reinterpret_cast<Function *>(function);
}

int main()
{
    long start = now_us();
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    long driver_us = now_us() - start;

    require(driver != nullptr, "loading libcuda.so.1");
    // A preload works in these look-ups, so they are no part of driver_us.
    auto init = look_up<decltype(cuInit)>(driver, "cuInit");
    auto get_device = look_up<decltype(cuDeviceGet)>(driver, "cuDeviceGet");
    auto retain = look_up<decltype(cuDevicePrimaryCtxRetain)>(driver, "cuDevicePrimaryCtxRetain");
    auto release =
        look_up<decltype(cuDevicePrimaryCtxRelease)>(driver, "cuDevicePrimaryCtxRelease_v2");
    CUdevice device;
    CUcontext context;

    start = now_us();
    require(init(0) == CUDA_SUCCESS, "cuInit");
    require(get_device(&device, 0) == CUDA_SUCCESS, "cuDeviceGet");
    require(retain(&context, device) == CUDA_SUCCESS, "cuDevicePrimaryCtxRetain");
    driver_us += now_us() - start;

    int result = first_result();

    std::fprintf(stderr, "ready_us %ld\ndriver_us %ld\n", now_us(), driver_us);
    std::printf("result %d\n", result);
    require(release(device) == CUDA_SUCCESS, "cuDevicePrimaryCtxRelease");
}
