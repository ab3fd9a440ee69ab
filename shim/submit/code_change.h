/* Calls that change or unload device code, to which batches and graphs refer. */
#ifndef SLIPSTREAM_CODE_CHANGE_H
#define SLIPSTREAM_CODE_CHANGE_H

#include "driver/api_call.h"
#include "kernel/attributes.h"

/* Drains, and drops the context's graphs and kernel records. May release the lock. */
void reset_kernels(struct context *context);

CUresult unload_code(struct api_call *call, const void *handle);

/* Many programs make one of these calls before every launch. */
CUresult set_function_attribute(struct api_call *call, CUfunction function,
                                CUfunction_attribute attribute, int value);
CUresult set_kernel_attribute(struct api_call *call, CUkernel kernel, CUdevice device,
                              CUfunction_attribute attribute, int value);
CUresult set_cache_hint(struct api_call *call, const void *handle, enum cache_hint hint, int value);
CUresult set_context_limit(struct api_call *call, CUlimit limit, size_t value);

#endif
