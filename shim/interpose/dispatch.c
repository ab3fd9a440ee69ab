/* Serves the program's driver calls: by a fast path, or by the entry's hook with the current
 * context locked. */
#include "attach.h"
#include "base/symbols.h"
#include "call_text.h"
#include "driver/context_table.h"
#include "entries.h"
#include "graph/graph_cache.h"
#include "hooks/hooks.h"
#include "loads.h"
#include "runtime/benefit.h"
#include "runtime/lifecycle.h"
#include "runtime/pass_through.h"
#include "stats/recorder.h"
#include "submit/drain.h"
#include "submit/estimate.h"
#include "submit/forward.h"
#include "sync/deferred.h"
#include "sync/fault.h"
#include "transfer/redirect.h"

#include <dlfcn.h>
#include <errno.h>

static struct api_call describe_call(const struct entry *entry, const struct raw_call *raw)
{
    const struct entry *async = entry + entry->async_offset;

    return (struct api_call){
        .raw = raw,
        .target = entry_get_target(entry),
        .stream_index = entry->stream_index,
        .is_per_thread = entry->is_per_thread,
        .async_target = async->stream_index != NO_STREAM ? entry_get_target(async) : nullptr,
        .async_stream_index = async->stream_index,
        .span.kind = entry->role == ROLE_WAIT ? SPAN_WAIT_CALL : SPAN_OTHER_CALL};
}

static bool is_error(CUresult result)
{
    return result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY;
}

/* Returns the stream of a call that may pass through, or NULL for a wait on the context. */
static CUstream get_work_stream(const struct entry *entry, const struct api_call *call)
{
    const CUlaunchConfig *config = (const CUlaunchConfig *)call->raw->registers[0];

    if (entry->hook == (any_function)on_configured_launch && config)
        return call_resolve_stream(call, config->hStream);
    return entry->role == ROLE_WAIT && !call_takes_stream(call) ? nullptr : call_get_stream(call);
}

/* Returns whether the driver has been called, with its result in raw->result. */
static bool try_fast_path(const struct entry *entry, const struct api_call *call,
                          struct raw_call *raw)
{
    enum fast_path path = entry_get_fast_path(entry);
    bool only_drains = path == FAST_PATH_IF_DRAINED ||
                       (path == FAST_PATH_STREAM_QUERY && !process.redirects_copies);

    if (only_drains && !is_recording && process_is_active() && !any_context_has_pending_work()) {
        raw->result = call_driver_directly(call);
        return true;
    }
    if (path < FAST_PATH_STREAM_QUERY ||
        (path == FAST_PATH_IF_ALONE && (has_several_contexts() || count_live_padding_bytes())) ||
        !pass_through_is_possible())
        return false;

    CUstream stream = get_work_stream(entry, call);

    if (!pass_through_begin(stream, entry->role == ROLE_WAIT))
        return false;
    raw->result = call_driver_directly(call);
    pass_through_end(stream);
    return true;
}

/* Stands in for the hook of a call that has failed on a fast path. */
static CUresult on_failure(void)
{
    struct api_call *call = this_thread.call;

    return retry_for_memory(call, (CUresult)call->raw->result, 0);
}

static void begin_call(const struct entry *entry, struct api_call *call)
{
    /* The driver may not be initialized before there is a context. */
    if (context_table.live_count && !entry_is_resolver(entry))
        call->context = context_find_and_lock(get_current_handle());
    this_thread.call = call;
    this_thread.call_start_time = call->span.start_time = get_time();
    this_thread.is_call_slow = false;
    if (!call->context)
        return;
    lifecycle_hook_thread_exit();
    streams_apply_escapes(call->context);
    if (!process_is_active())
        redirect_drain(call->context); /* nothing orders work behind redirected copies any more */
}

static CUresult run_hook(const struct entry *entry, struct api_call *call, any_function hook)
{
    /* Before this call submits anything, the GPU is most likely to be idle. */
    if (call->context && graph_cache_has_pending(call->context)) {
        graph_cache_build_pending(call->context);
        this_thread.is_call_slow = true;
    }

    CUresult result = raw_call_invoke(call->raw, hook);
    struct context *context = call->context;

    /* Only draining tells whether an error comes from behind a deferred wait. */
    if (is_error(result) && context && deferred_is_observable(context))
        drain_context(context);
    estimate_end_call(call);
    span_end(&call->span);
    return fault_deliver(result, entry->role);
}

static void end_call(const struct entry *entry, struct api_call *call)
{
    struct context *context = call->context;

    if (context) {
        benefit_review(context, entry->role == ROLE_WAIT);
        if (context->pass_through_epoch && entry_get_fast_path(entry) >= FAST_PATH_STREAM_QUERY)
            pass_through_prepare(context, get_work_stream(entry, call));
        deferred_publish(context);
    }
    if (this_thread.reason_to_extend)
        append_call_text(this_thread.reason_to_extend, MAX_REASON_SIZE, call->raw);
    this_thread.reason_to_extend = nullptr;
    this_thread.call = nullptr;
    lifecycle_finish_disabling(context);
    if (context)
        context_unlock(context);
    if (process.state == PROCESS_DISABLED && !entry_is_resolver(entry))
        entries_open_shortcuts();
}

/* The program reached our export, but the driver has no such function, or there is no driver. */
static void *route_past_driver(const struct entry *entry, struct raw_call *raw)
{
    raw->result = CUDA_ERROR_NOT_FOUND;
    return real_dlsym(RTLD_NEXT, entry_get_name(entry));
}

static bool is_disabled_for(const struct entry *entry)
{
    return process.state == PROCESS_DISABLED && !entry_is_resolver(entry);
}

static void *serve_call(const struct entry *entry, struct raw_call *raw)
{
    if (!attach_driver(true) || !entry_get_target(entry))
        return route_past_driver(entry, raw);
    if (is_disabled_for(entry))
        return (void *)entry_get_target(entry);
    if (process.state != PROCESS_DISABLED)
        loads_check_pending();

    struct api_call call = describe_call(entry, raw);
    any_function hook = entry->hook;

    if (try_fast_path(entry, &call, raw)) {
        if (!is_error(raw->result))
            return nullptr;
        hook = (any_function)on_failure;
    }
    begin_call(entry, &call);
    if (hook)
        raw->result = run_hook(entry, &call, hook);
    else
        disable_and_drain(call.context, "the program called an entry point that we do not know");
    end_call(entry, &call);
    return hook ? nullptr : (void *)call.target;
}

void *route_driver_call(struct raw_call *raw)
{
    const struct entry *entry = &entries[raw->index];

    if (this_thread.is_inside || is_disabled_for(entry)) {
        void *target = (void *)entry_get_target(entry);

        return target ? target : route_past_driver(entry, raw);
    }

    int saved_errno = errno;

    this_thread.is_inside = true;
    void *target = serve_call(entry, raw);
    this_thread.is_inside = false;
    errno = saved_errno;
    return target;
}
