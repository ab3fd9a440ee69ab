/* Kernel launches, in their three forms. */
#include "hooks.h"

#include "current_call.h"
#include "submit/forward.h"
#include "submit/launch.h"

static CUresult submit(struct launch *launch)
{
    struct api_call *call = claim_call();

    launch->stream = call_resolve_stream(call, launch->stream);
    return submit_launch(call, launch);
}

CUresult on_launch(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   CUstream stream, void **parameters, void **extra)
{
    struct launch_config config = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};

    return submit(&(struct launch){kernel, stream, config, parameters, extra, {}, false, false});
}

CUresult on_cooperative_launch(CUfunction kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               unsigned shared_bytes, CUstream stream, void **parameters)
{
    struct launch_config config = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes};

    return submit(&(struct launch){
        kernel, stream, config, parameters, nullptr, {.is_cooperative = true}, false, false});
}

static bool allows_early_start(const CUlaunchConfig *config)
{
    for (unsigned i = 0; config->attrs && i < config->numAttrs; i++)
        if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
            config->attrs[i].value.programmaticStreamSerializationAllowed)
            return true;
    return false;
}

CUresult on_configured_launch(const CUlaunchConfig *config, CUfunction kernel, void **parameters,
                              void **extra)
{
    if (!config)
        return forward_call(get_call());

    struct launch_attributes attributes = {};
    bool is_parsed = launch_attributes_parse(config->attrs, config->numAttrs, &attributes);

    return submit(
        &(struct launch){.kernel = kernel,
                         .stream = config->hStream,
                         .config = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                                    {config->blockDimX, config->blockDimY, config->blockDimZ},
                                    config->sharedMemBytes},
                         .parameters = parameters,
                         .extra = extra,
                         .attributes = attributes,
                         .has_other_attributes = !is_parsed,
                         .may_start_early = allows_early_start(config)});
}
