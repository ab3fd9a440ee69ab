#include "launch.h"

#include <limits.h>
#include <string.h>

#include "console.h"
#include "context.h"
#include "device.h"
#include "managed.h"
#include "module.h"
#include "peer.h"
#include "settings.h"
#include "stream.h"
#include "system.h"

enum { MAX_GRID_YZ = 65535, MAX_BLOCK_Z = 64, ARGUMENT_ALIGNMENT = 16 };

static uint64_t block_threads(const CUDA_KERNEL_NODE_PARAMS *launch)
{
    return (uint64_t)launch->blockDimX * launch->blockDimY * launch->blockDimZ;
}

static uint64_t grid_threads(const CUDA_KERNEL_NODE_PARAMS *launch)
{
    return block_threads(launch) * launch->gridDimX * launch->gridDimY * launch->gridDimZ;
}

static CUresult check_shape(const CUDA_KERNEL_NODE_PARAMS *launch, CUfunction function)
{
    if (grid_threads(launch) == 0 || block_threads(launch) > DEVICE_MAX_BLOCK_THREADS ||
        launch->blockDimZ > MAX_BLOCK_Z || launch->gridDimX > INT_MAX ||
        launch->gridDimY > MAX_GRID_YZ || launch->gridDimZ > MAX_GRID_YZ ||
        launch->sharedMemBytes > (unsigned)function->max_shared_bytes)
        return CUDA_ERROR_INVALID_VALUE;
    return grid_threads(launch) > UINT_MAX ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS;
}

static size_t arguments_size(const struct sim_kernel *code)
{
    size_t size = 0;
    for (const struct sim_parameter *each = code->parameters; each->size; each++)
        size = each->offset + each->size;
    return size;
}

/* The buffer that `extra` describes, or NULL if it is malformed or too small. */
static const void *find_packed_arguments(void **extra, size_t needed)
{
    const void *buffer = NULL;
    size_t size = 0;

    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
            size = *(size_t *)extra[1];
        else
            return NULL;
    }
    return size >= needed ? buffer : NULL;
}

static CUresult take_arguments(const CUDA_KERNEL_NODE_PARAMS *launch, struct work *work)
{
    const struct sim_parameter *parameters = work->kernel.code->parameters;
    size_t size = arguments_size(work->kernel.code);
    const char *packed = find_packed_arguments(launch->extra, size);

    if (launch->kernelParams ? launch->extra != NULL : size > 0 && !packed)
        return CUDA_ERROR_INVALID_VALUE;

    /* The kernel reads its arguments as a struct, which may end in padding. */
    work->byte_count = size + ARGUMENT_ALIGNMENT;
    work->bytes = memset(system_resize(NULL, work->byte_count), 0, work->byte_count);
    for (size_t i = 0; parameters[i].size; i++)
        memcpy((char *)work->bytes + parameters[i].offset,
               launch->kernelParams ? launch->kernelParams[i] : packed + parameters[i].offset,
               parameters[i].size);
    return CUDA_SUCCESS;
}

CUresult launch_describe(const CUDA_KERNEL_NODE_PARAMS *launch, CUcontext context,
                         struct work *work)
{
    CUfunction function;
    TRY(module_find_function(launch->func ? (void *)launch->func : launch->kern, context,
                             &function));
    TRY(check_shape(launch, function));

    static uint64_t last_grid_id;
    struct sim_thread first = {.count = grid_threads(launch),
                               .grid_id = ++last_grid_id,
                               .rows = launch->gridDimY,
                               .now_ns = system_now_ns,
                               .print = console_print};
    *work = (struct work){.kind = WORK_KERNEL, .kernel = {function->code, first, launch->gridDimX}};
    return take_arguments(launch, work);
}

/* Takes each pointer-sized argument for an address that the kernel dereferences. */
static bool has_inaccessible_argument(const struct work *work, CUcontext context)
{
    for (const struct sim_parameter *each = work->kernel.code->parameters; each->size; each++) {
        const void *address;

        if (each->size != sizeof address)
            continue;
        memcpy((void *)&address, (const char *)work->bytes + each->offset, sizeof address);
        if (!peer_is_accessible(context, address))
            return true;
    }
    return false;
}

bool launch_run(struct work *work, CUcontext context)
{
    struct sim_thread *thread = &work->kernel.thread;

    if (thread->started_ns == 0) {
        if (has_inaccessible_argument(work, context)) {
            context->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
            return true;
        }
        thread->started_ns = system_now_ns();
    }
    for (; thread->index < thread->count && !thread->trapped; thread->index++) {
        thread->yielded = false;
        work->kernel.code->run(thread, work->bytes);
        if (thread->yielded)
            return false;
    }
    if (thread->trapped)
        context->fault = CUDA_ERROR_LAUNCH_FAILED;
    return true;
}

CUresult launch_set_attribute(struct work *work, CUlaunchAttributeID id,
                              const CUlaunchAttributeValue *value)
{
    struct sim_thread *thread = &work->kernel.thread;

    if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        thread->is_cooperative = value->cooperative;
    if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
        thread->cluster_width = value->clusterDim.x;
    if (thread->cluster_width && work->kernel.grid_width % thread->cluster_width)
        return CUDA_ERROR_INVALID_CLUSTER_SIZE;
    if (thread->is_cooperative &&
        thread->count > (uint64_t)DEVICE_MULTIPROCESSORS * DEVICE_MAX_MULTIPROCESSOR_THREADS)
        return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
    return CUDA_SUCCESS;
}

static CUresult submit(const CUDA_KERNEL_NODE_PARAMS *launch, CUstream stream,
                       const CUlaunchAttribute *attributes, unsigned attribute_count)
{
    struct work work;

    TRY(stream_find(stream, &stream));
    TRY(launch_describe(launch, stream->handle.context, &work));
    for (unsigned i = 0; i < attribute_count; i++) {
        CUresult result = launch_set_attribute(&work, attributes[i].id, &attributes[i].value);

        entry_log("attribute %d", attributes[i].id);
        if (result != CUDA_SUCCESS) {
            work_release(&work);
            return result;
        }
    }
    work.cost_ms = prefetch_take_fault_cost(*(const void **)work.bytes);
    TRY(stream_submit(stream, &work));
    return settings()->launch_blocking ? stream_wait(stream) : CUDA_SUCCESS;
}

static CUresult submit_configured(const CUlaunchConfig *config, CUfunction function,
                                  void **arguments, void **extra)
{
    CUDA_KERNEL_NODE_PARAMS launch = {function,
                                      config->gridDimX,
                                      config->gridDimY,
                                      config->gridDimZ,
                                      config->blockDimX,
                                      config->blockDimY,
                                      config->blockDimZ,
                                      config->sharedMemBytes,
                                      arguments,
                                      extra,
                                      NULL,
                                      NULL};

    return submit(&launch, config->hStream, config->attrs, config->numAttrs);
}

static const CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                                              .value.cooperative = 1};

#define SHAPE_PARAMETERS                                                                           \
    CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,      \
        unsigned block_y, unsigned block_z, unsigned shared_bytes
#define LAUNCH(extra)                                                                              \
    (&(CUDA_KERNEL_NODE_PARAMS){function, grid_x, grid_y, grid_z, block_x, block_y, block_z,       \
                                shared_bytes, arguments, extra, NULL, NULL})

STREAM_ENTRY(cuLaunchKernel, _ptsz,
             (SHAPE_PARAMETERS, CUstream stream, void **arguments, void **extra),
             submit(LAUNCH(extra), stream, nullptr, 0))
STREAM_ENTRY(cuLaunchCooperativeKernel, _ptsz,
             (SHAPE_PARAMETERS, CUstream stream, void **arguments),
             submit(LAUNCH(NULL), stream, &cooperative, 1))
STREAM_ENTRY(cuLaunchKernelEx, _ptsz,
             (const CUlaunchConfig *config, CUfunction function, void **arguments, void **extra),
             submit_configured(config, function, arguments, extra))
