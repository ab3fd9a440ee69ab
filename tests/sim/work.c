#include "work.h"

#include <stdlib.h>

#include "context.h"
#include "copy.h"
#include "event.h"
#include "host.h"
#include "launch.h"
#include "memset.h"
#include "system.h"

struct work work_clone(const struct work *work)
{
    struct work clone = *work;
    clone.bytes = system_duplicate(work->bytes, work->byte_count);
    return clone;
}

void work_release(struct work *work)
{
    free(work->bytes);
    work->bytes = NULL;
}

const char *work_name(const struct work *work)
{
    static const char *const names[] = {
        [WORK_MARKER] = "marker", [WORK_KERNEL] = "kernel", [WORK_COPY] = "copy",
        [WORK_MEMSET] = "memset", [WORK_HOST] = "host",
    };
    return names[work->kind];
}

bool work_run(struct work *work, CUcontext context)
{
    if (context->fault != CUDA_SUCCESS && work->kind != WORK_HOST)
        return true;

    event_advance_clock(work->cost_ms);
    work->cost_ms = 0;
    switch (work->kind) {
    case WORK_MARKER:
        event_stamp(work->marker.event, work->marker.recording);
        break;
    case WORK_KERNEL:
        return launch_run(work, context);
    case WORK_COPY:
        copy_run(&work->copy);
        break;
    case WORK_MEMSET:
        memset_run(&work->memset);
        break;
    case WORK_HOST:
        return host_run(&work->host, context->fault);
    }
    return true;
}
