/* Submits a kernel launch, or a launch of the program's own graph. */
#ifndef SLIPSTREAM_LAUNCH_H
#define SLIPSTREAM_LAUNCH_H

#include "driver/api_call.h"
#include "kernel/kernel.h"
#include "kernel/launch_attributes.h"

struct launch {
    CUfunction kernel;
    CUstream stream; /* resolved */
    struct launch_config config;
    void **parameters, **extra;
    struct launch_attributes attributes;
    bool has_other_attributes;
    bool may_start_early; /* before the kernel ahead of it has ended */
};

CUresult submit_launch(struct api_call *call, const struct launch *launch);
CUresult submit_graph_launch(struct api_call *call);

#endif
