/* The driver's own functions, for the calls that the shim makes on its own account. */
#ifndef SLIPSTREAM_API_H
#define SLIPSTREAM_API_H

#include <cuda.h>

/* Its second version is newer than the oldest driver that we support. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);

/* cuda.h renames each of these to the version that its types describe. */
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuCtxGetCurrent)                                                                             \
    X(cuCtxGetDevice)                                                                              \
    X(cuCtxGetFlags)                                                                               \
    X(cuCtxGetLimit)                                                                               \
    X(cuCtxPopCurrent)                                                                             \
    X(cuCtxPushCurrent)                                                                            \
    X(cuCtxSetCurrent)                                                                             \
    X(cuCtxSynchronize)                                                                            \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceGetDefaultMemPool)                                                                   \
    X(cuDevicePrimaryCtxGetState)                                                                  \
    X(cuDevicePrimaryCtxRelease)                                                                   \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuEventCreate)                                                                               \
    X(cuEventElapsedTime)                                                                          \
    X(cuEventQuery)                                                                                \
    X(cuEventRecord)                                                                               \
    X(cuEventSynchronize)                                                                          \
    X(cuFuncGetAttribute)                                                                          \
    X(cuFuncGetModule)                                                                             \
    X(cuFuncGetName)                                                                               \
    X(cuFuncGetParamInfo)                                                                          \
    X(cuGetErrorName)                                                                              \
    X(cuGraphAddDependencies)                                                                      \
    X(cuGraphAddKernelNode)                                                                        \
    X(cuGraphAddMemcpyNode)                                                                        \
    X(cuGraphAddMemsetNode)                                                                        \
    X(cuGraphCreate)                                                                               \
    X(cuGraphDestroy)                                                                              \
    X(cuGraphExecDestroy)                                                                          \
    X(cuGraphExecKernelNodeSetParams)                                                              \
    X(cuGraphExecMemcpyNodeSetParams)                                                              \
    X(cuGraphExecMemsetNodeSetParams)                                                              \
    X(cuGraphInstantiateWithFlags)                                                                 \
    X(cuGraphKernelNodeSetAttribute)                                                               \
    X(cuGraphLaunch)                                                                               \
    X(cuKernelGetAttribute)                                                                        \
    X(cuKernelGetFunction)                                                                         \
    X(cuLaunchKernel)                                                                              \
    X(cuLaunchKernelEx)                                                                            \
    X(cuLibraryGetKernelCount)                                                                     \
    X(cuMemFree)                                                                                   \
    X(cuMemFreeAsync)                                                                              \
    X(cuMemFreeHost)                                                                               \
    X(cuMemGetAddressRange)                                                                        \
    X(cuMemGetAllocationPropertiesFromHandle)                                                      \
    X(cuMemGetInfo)                                                                                \
    X(cuMemHostAlloc)                                                                              \
    X(cuMemHostRegister)                                                                           \
    X(cuMemPoolSetAttribute)                                                                       \
    X(cuMemPoolTrimTo)                                                                             \
    X(cuMemPrefetchAsync)                                                                          \
    X(cuMemcpy2DAsync)                                                                             \
    X(cuMemcpyDtoDAsync)                                                                           \
    X(cuMemcpyDtoHAsync)                                                                           \
    X(cuMemcpyHtoDAsync)                                                                           \
    X(cuMemsetD16Async)                                                                            \
    X(cuMemsetD32Async)                                                                            \
    X(cuMemsetD8Async)                                                                             \
    X(cuModuleGetFunction)                                                                         \
    X(cuModuleGetGlobal)                                                                           \
    X(cuModuleLoadData)                                                                            \
    X(cuPointerGetAttributes)                                                                      \
    X(cuStreamCreate)                                                                              \
    X(cuStreamDestroy)                                                                             \
    X(cuStreamGetCtx)                                                                              \
    X(cuStreamGetFlags)                                                                            \
    X(cuStreamIsCapturing)                                                                         \
    X(cuStreamQuery)                                                                               \
    X(cuStreamSynchronize)                                                                         \
    X(cuStreamWaitEvent)                                                                           \
    X(cuStreamWriteValue32)                                                                        \
    X(cuTexObjectDestroy)                                                                          \
    X(cuThreadExchangeStreamCaptureMode)

struct driver {
#define DRIVER_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
};

extern struct driver driver;

/* Fills `functions`. False if the library lacks one. */
bool driver_find(void *library, struct driver *functions);

/* An event for ordering only, in the current context. */
bool driver_create_event(CUevent *event);

#endif
