#include "backend.h"

#include "core/lifecycle.h"
#include "core/observer.h"
#include "launch.h"
#include "memory.h"
#include "radix.h"
#include "shape.h"
#include "stream.h"
#include "workspace.h"

static void open_call(struct call *call)
{
    sl_observe_enter(call);
    sl_stream_open(call);
}

static void close_call(struct call *call)
{
    sl_workspace_leave(call);
    sl_stream_close(call);
    sl_observe_leave(call);
}

static bool may_wait(struct call *call)
{
    return !call->exec.nosync && !sl_is_capturing(call);
}

static bool check_reach(struct call *call, const char *name, const void *address)
{
    return sl_device_reaches(call, address) ||
           sl_fail(call, SLIP_UNREACHABLE,
                   "%s (%p) is pageable host memory or another device's, which this device cannot "
                   "reach; move it with slip_copy",
                   name, address);
}

static int64_t get_sort_tile_length(const slip_type *key)
{
    return tile_of(sl_merge_shape(key));
}

const struct backend sl_device_backend = {
    .open = open_call,
    .close = close_call,
    .may_wait = may_wait,
    .route_result = sl_stream_route_result,
    .await_result = sl_stream_await_result,
    .check_reach = check_reach,
    .allocate = sl_device_allocate,
    .release = sl_device_release,
    .run = sl_device_run,
    .get_sort_tile_length = get_sort_tile_length,
    .radix_break_even = 30000,
    .radix_sort = sl_device_radix_sort,
};

slip_status slip_release_temporaries(slip_exec exec)
{
    if (!exec.on_device)
        return SLIP_OK;

    struct call call = {0};

    sl_begin(&call, &sl_device_backend, slip_with_allocator(exec, nullptr), nullptr);
    sl_workspace_release(&call);
    return sl_end(&call);
}
