#include "helper_kernels.h"

#include "base/tuning.h"
#include "driver/api.h"
#include "kernel/kernel_table.h"
#include "stream/idle.h"
#include "sync/scheduler.h"

extern const char serial_helpers[], programmatic_helpers[];

/* One allocation serves both, since pinning has a high fixed cost. */
static bool allocate_host_memory(struct helper_kernels *helpers)
{
    struct {
        struct upload_slots slots;
        _Atomic uint16_t completion_buffer[MAX_POSTED_BYTES];
    } *memory;

    if (driver.cuMemHostAlloc((void **)&memory, sizeof *memory, CU_MEMHOSTALLOC_DEVICEMAP) !=
        CUDA_SUCCESS)
        return false;
    upload_ring_init(&helpers->gather.ring, &memory->slots);
    helpers->completion_buffer = memory->completion_buffer;
    return true;
}

static bool load_helpers(const struct context *context)
{
    static const char *const names[] = {[HELPER_POST] = "slipstream_post",
                                        [HELPER_STORE] = "slipstream_store",
                                        [HELPER_FILL] = "slipstream_fill",
                                        [HELPER_SCATTER] = "slipstream_scatter"};
    const char *image = context->has_programmatic_launch ? programmatic_helpers : serial_helpers;
    struct helper_kernels *helpers = context->helpers;
    CUmodule module;

    if (driver.cuModuleLoadData(&module, image) != CUDA_SUCCESS)
        return false;
    for (enum helper helper = 0; helper < HELPER_COUNT; helper++)
        if (driver.cuModuleGetFunction(&helpers->functions[helper], module, names[helper]) !=
            CUDA_SUCCESS)
            return false;
    return allocate_host_memory(helpers);
}

bool helpers_prepare(struct context *context, const struct stream *stream, nanos saving)
{
    struct lazy_resource *resource = &context->helpers->resource;

    if (!process.settings.batch || process.redirects_copies ||
        !scheduler_allows_buffering(context, stream) || !stream_is_alone(context, stream) ||
        !streams_may_be_queried(context))
        return false;
    if (resource_is_due(resource, saving, HELPER_LOAD_TIME) && wait_until_idle(context))
        resource_set_result(resource, load_helpers(context));
    return resource_is_ready(resource);
}

const struct kernel *helper_get(struct context *context, enum helper helper,
                                const struct stream *stream)
{
    if (!helpers_prepare(context, stream, HELPER_SAVING))
        return nullptr;

    const struct kernel *kernel = kernel_get(context, context->helpers->functions[helper]);

    return kernel && kernel->has_layout ? kernel : nullptr;
}

void helper_make_node(union node_buffer *buffer, const struct kernel *helper,
                      const struct launch_config *config, void **parameters)
{
    node_make_launch(buffer, helper, config, parameters, nullptr);
    buffer->node.kind = NODE_HELPER;
}
