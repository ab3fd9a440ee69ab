#include "launch.h"

#include "code_change.h"
#include "cross_context.h"
#include "graph/node.h"
#include "kernel/kernel_table.h"
#include "kernel/launch_exposure.h"
#include "kernel/launch_footprint.h"
#include "prefetch.h"
#include "stats/recorder.h"
#include "submit.h"
#include "sync/accounting.h"
#include "sync/application_threads.h"
#include "sync/overlap.h"

static void count_launch(struct context *context)
{
    context->high_rate_launch_count +=
        this_thread.call_start_time - context->last_launch_time < HIGH_RATE_INTERVAL;
    context->last_launch_time = this_thread.call_start_time;
}

static enum launch_reach scan_arguments(const struct kernel *kernel, const void *arguments)
{
    struct launch_arguments scanned = {};

    if (arguments)
        scanned = (struct launch_arguments){arguments, kernel->argument_bytes, kernel->parameters,
                                            kernel->parameter_count};
    return reach_note_launch(&scanned);
}

static void report_exposure(struct span *span, const struct launch_exposure *exposure,
                            enum launch_reach reach)
{
    span->is_by_escape = reach == REACHES_BY_ESCAPE && exposure->kind == EXPOSURE_NONE;
    span->access = (struct exposed_access){
        .description = exposure->kind ? get_allocation_description(&exposure->allocation) : nullptr,
        .size = exposure->allocation.size,
        .serial = exposure->allocation.serial,
        .is_written = exposure->writes_exposed_memory,
        .is_exposed = true,
        .is_complete = !exposure->has_unknown_access};
}

/* Returns who can observe the launch's accesses. Where the kernel's summary does not tell, that is
 * anyone who sees memory whose address may have reached the GPU. */
static enum sync_reason find_access_reason(struct api_call *call, const struct launch *launch,
                                           struct kernel *kernel, const void *arguments)
{
    enum launch_reach reach = scan_arguments(kernel, arguments);

    if (!kernel || !any_memory_is_exposed())
        return REASON_NONE;

    struct launch_exposure exposure = kernel_find_exposure(kernel, &launch->config, arguments);
    enum sync_reason reason = REASON_NONE;

    if (exposure.kind == EXPOSURE_HOST)
        reach_note_host_access();
    if (exposure.kind == EXPOSURE_SHARED ||
        (exposure.has_unknown_access && count_shared_device_allocations()))
        reason = REASON_SHARED_WORK;
    else if (exposure.kind == EXPOSURE_HOST ||
             (exposure.has_unknown_access && reach != REACHES_NO_HOST_MEMORY))
        reason = REASON_HOST_WORK;
    if (reason && is_recording)
        report_exposure(&call->span, &exposure, reach);
    return reason;
}

static bool needs_summary_for_accesses(void)
{
    return process.settings.reach != REACH_ANY && any_memory_is_exposed();
}

/* `kernel` is NULL if it is unknown, and `arguments` if they are. */
static enum sync_reason find_launch_reason(struct api_call *call, const struct launch *launch,
                                           struct kernel *kernel, const void *arguments)
{
    enum sync_reason access_reason = find_access_reason(call, launch, kernel, arguments);

    if (!kernel || kernel->may_print)
        return REASON_PRINTING;
    if (access_reason)
        return access_reason;
    if (kernel->is_checked && kernel->traits & TRAIT_MAY_TRAP)
        return REASON_MAY_TRAP;

    /* The summary may yet show an address that the scan of the arguments cannot see. */
    if (kernel_note_growth(kernel, &launch->config, arguments) || !kernel->is_checked ||
        (!kernel->is_analyzed && needs_summary_for_accesses()))
        return REASON_NEW_KERNEL;
    return REASON_NONE;
}

/* What an operation points to. */
struct launch_record {
    bool is_packed;          /* `buffer` holds its arguments */
    uint64_t validation_key; /* 0 unless a graph could stand in for the launch */
    struct footprint footprint;
    union node_buffer buffer;
};

static void describe_accesses(const struct context *context, struct launch_record *record,
                              struct operation *operation)
{
    const struct node *node = &record->buffer.node;
    const struct footprint *footprint =
        overlap_needs_footprints(context)
            ? kernel_find_footprint(context, node->kernel, &node->config, node->arguments)
            : nullptr;

    if (footprint) {
        record->footprint = *footprint;
        operation->footprint = &record->footprint;
    }
    if (process.redirects_copies)
        allocations_collect_accesses(node->arguments, node->kernel->argument_bytes,
                                     &operation->accesses);
}

static void describe_launch(struct api_call *call, const struct launch *launch,
                            struct kernel *kernel, struct launch_record *record,
                            struct operation *operation)
{
    struct node *node = &record->buffer.node;
    bool is_packed = kernel && node_make_launch(&record->buffer, kernel, &launch->config,
                                                launch->parameters, launch->extra);

    operation->reason =
        find_launch_reason(call, launch, kernel, is_packed ? node->arguments : nullptr);
    operation->may_spin = !kernel || kernel_may_spin(kernel);
    if (!is_packed && process.redirects_copies)
        access_set_fill(&operation->accesses);
    if (!is_packed)
        return;
    record->is_packed = true;
    describe_accesses(call->context, record, operation);
    if (launch->has_other_attributes) {
        operation->footprint = nullptr; /* it may record an event */
        return;
    }
    node->attributes = launch->attributes;
    record->validation_key = node_get_validation_key(node);
    if (kernel_may_be_replayed(kernel) && kernel_is_validated(kernel, record->validation_key))
        operation->node = node;
}

/* A kernel is queried only once the driver has accepted it: before, it may not even be loaded. */
static CUresult submit_first_launch(struct api_call *call, const struct launch *launch,
                                    struct launch_record *record, struct operation *operation)
{
    struct context *context = call->context;

    context->benefit_points += SETUP_POINTS;
    if (context->kernels->count >= MAX_KERNELS && !process.capture_count)
        reset_kernels(context);
    prepare_operation(context,
                      &(struct operation){.stream = operation->stream, .reason = REASON_PRINTING});

    CUresult result = submit_operation(call, operation);

    if (result == CUDA_SUCCESS) {
        describe_launch(call, launch, kernel_get(context, launch->kernel), record, operation);
        account_operation(context, operation);
    }
    return result;
}

/* A wait behind a kernel that may trap is real, whatever else it does. */
static bool needs_summary(const struct kernel *kernel)
{
    if (kernel->is_analyzed || kernel->traits & TRAIT_MAY_TRAP)
        return false;
    return needs_summary_for_accesses() ||
           (kernel->may_print && process.settings.reach != REACH_ANY) ||
           (process.settings.threads == THREADS_AUTO && threads_keep_waits());
}

static bool needs_footprint(const struct context *context, const struct kernel *kernel)
{
    return !kernel->is_analyzed && (kernel->needs_footprint || overlap_needs_footprints(context)) &&
           !(kernel->traits & TRAIT_MAY_TRAP) && process.settings.reach != REACH_ANY;
}

/* May release the lock, so it returns the kernel's record anew, or NULL. */
static struct kernel *read_code(struct context *context, struct kernel *kernel)
{
    kernel = kernel_check_code(context, kernel);
    if (kernel && kernel->is_checked && (needs_summary(kernel) || needs_footprint(context, kernel)))
        kernel = kernel_analyze(context, kernel);
    if (kernel && (!kernel->is_checked || needs_summary(kernel)) &&
        (profile_is_short(&kernel->profile) || profile_favors_buffering(&kernel->profile)))
        context->benefit_points += UNCHECKED_LAUNCH_POINTS;
    return kernel;
}

/* Returns the kernel's record, or NULL before its first launch. A program may handle a trap, so no
 * deferred wait is left in flight that its error could be attributed to. May release the lock. */
static struct kernel *prepare_kernel(struct context *context, CUfunction handle)
{
    struct kernel *kernel = kernel_find(context, handle);

    if (kernel)
        kernel = read_code(context, kernel);
    if (!kernel)
        return nullptr;
    if (!(kernel->traits & TRAIT_MAY_TRAP) || !deferred_is_observable(context))
        return kernel;
    deferred_note_observer(context);
    drain_context(context);
    return kernel_find(context, handle);
}

static CUresult submit_untracked_launch(struct api_call *call, const struct launch *launch)
{
    if (call->context)
        call->context->counters.launches_seen++;
    reach_note_upload(nullptr, 0, true);
    return submit_across_contexts(call, launch->stream);
}

CUresult submit_launch(struct api_call *call, const struct launch *launch)
{
    struct context *context = call->context;
    struct operation operation = {.stream = track_stream_for_work(call, launch->stream),
                                  .kernel = launch->kernel};
    struct launch_record record;

    record.is_packed = false;
    record.validation_key = 0;
    call->span.kind = SPAN_LAUNCH;
    call->span.stream = launch->stream;
    if (!operation.stream)
        return submit_untracked_launch(call, launch);
    call->span.is_blocking_stream = operation.stream->is_blocking;
    context->counters.launches_seen++;
    count_launch(context);

    /* Stream order would not keep such a kernel behind the deferred waits. */
    if (launch->may_start_early)
        drain_context(context);

    struct kernel *kernel = prepare_kernel(context, launch->kernel);

    if (kernel)
        describe_launch(call, launch, kernel, &record, &operation);

    CUresult result;

    if (!kernel)
        result = submit_first_launch(call, launch, &record, &operation);
    else if (operation.reason == REASON_HOST_WORK && record.is_packed)
        result = submit_with_prefetch(call, &record.buffer.node, &operation);
    else
        result = submit_operation(call, &operation);
    if (result == CUDA_SUCCESS && !operation.node && record.validation_key &&
        !process.capture_count) {
        kernel = kernel_find(context, launch->kernel);
        if (kernel)
            kernel_note_validated(kernel, record.validation_key);
    }
    if (recorder_needs_subject(REASON_NONE) || call->span.access.is_exposed)
        call->span.subject = kernel_get_subject(context, launch->kernel);
    return result;
}

CUresult submit_graph_launch(struct api_call *call)
{
    if (call->context)
        count_launch(call->context);
    return submit_opaque_work(call, REASON_PRINTING);
}
