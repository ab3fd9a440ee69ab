#include "tracer.h"

#include "harness/check.h"
#include "instrument.h"

#include <stdlib.h>

static CUdeviceptr device_log;

CUlibrary load_traced_library(struct ptx_image image)
{
    CUlibrary library;
    char *text = instrument_ptx(image.text);
    CHECK(cuLibraryLoadData(&library, text, nullptr, nullptr, 0, nullptr, nullptr, 0));
    free(text);
    return library;
}

void start_trace(CUlibrary library)
{
    CUdeviceptr variable;
    size_t size;

    if (!device_log)
        CHECK(cuMemAlloc(&device_log, (LOG_CAPACITY + 1) * sizeof(struct observed_access)));
    CHECK(cuLibraryGetGlobal(&variable, &size, library, LOG_VARIABLE));
    CHECK(cuCtxSynchronize());
    CHECK(cuMemcpyHtoD(variable, &device_log, sizeof device_log));
    CHECK(cuMemsetD8(device_log, 0, sizeof(uint64_t)));
    CHECK(cuCtxSynchronize());
}

static struct interval find_allocation(uint64_t address)
{
    CUdeviceptr start;
    size_t size;
    return cuMemGetAddressRange(&start, &size, address) == CUDA_SUCCESS
               ? (struct interval){start, start + size}
               : (struct interval){};
}

static struct interval find_symbol(void *library, const struct summary_access *access)
{
    CUdeviceptr start;
    size_t size;
    CUresult result = access->base == BASE_MANAGED_SYMBOL
                          ? cuLibraryGetManaged(&start, &size, library, access->symbol)
                          : cuLibraryGetGlobal(&start, &size, library, access->symbol);
    return result == CUDA_SUCCESS ? (struct interval){start, start + size} : (struct interval){};
}

bool check_trace(const struct traced_launch *launch, size_t *access_count)
{
    CHECK(cuCtxSynchronize());
    CHECK(cuMemcpyDtoH(access_count, device_log, sizeof *access_count));
    if (*access_count > LOG_CAPACITY)
        FAIL("%s made %zu accesses, and the log holds %zu", launch->kernel_name, *access_count,
             LOG_CAPACITY);
    struct observed_access *log = malloc((*access_count + 1) * sizeof *log);
    EXPECT(log);
    CHECK(cuMemcpyDtoH(log, device_log, (*access_count + 1) * sizeof *log));

    struct address_space space = {find_allocation, find_symbol, launch->library, {}};
    struct prediction prediction;
    predict_launch(&prediction, launch->kernel_name, launch->summary, &launch->values, &space);
    bool is_predicted = check_accesses(&prediction, log + 1, *access_count);
    free(log);
    return is_predicted;
}
