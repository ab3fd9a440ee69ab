#include "prefetch.h"

#include "drain.h"
#include "driver/api.h"
#include "forward.h"
#include "kernel/kernel_table.h"
#include "kernel/launch_footprint.h"
#include "stream/queue_depth.h"
#include "stream/trial_timer.h"
#include "submit.h"
#include "sync/deferred.h"

/* The host cannot have touched the memory unless it has waited for the kernel's last launch. A
 * prefetch takes driver locks, so no kernel may be running that waits for the host. */
static bool may_gain(const struct context *context, const struct stream *stream,
                     const struct prefetch_state *state)
{
    return process.settings.prefetch && context_may_optimize(context) &&
           state->last_work <= stream->synchronized_work && stream_is_alone(context, stream) &&
           !stream_may_spin(stream) && !stream_has_deep_queue(stream) &&
           !context_is_contended(context);
}

/* The program's access pattern can change, so a verdict expires. */
static void renew_trial(struct prefetch_state *state)
{
    state->launch_count++;
    if (state->trial.verdict == TRIAL_OPEN)
        return;
    if (!state->has_verdict)
        backoff_note_failure(&state->retrial_backoff, PREFETCH_RETRIAL_BACKOFF,
                             state->launch_count);
    state->has_verdict = backoff_is_active(&state->retrial_backoff, state->launch_count);
    if (!state->has_verdict)
        state->trial = (struct trial){};
}

/* A failure costs only the page faults. */
static void prefetch_ranges(struct context *context, struct stream *stream,
                            const struct range_set *ranges)
{
    CUmemLocation device = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = context->device};
    CUstream handle = stream->handle;

    context->counters.launches_prefetched++;
    context->benefit_points += PREFETCH_POINTS;
    stream->queue_depth += ranges->count;
    context_release(context);
    for (const struct byte_range *range = ranges->ranges; range < ranges->ranges + ranges->count;
         range++)
        driver.cuMemPrefetchAsync(range->start, range->end - range->start, device, 0, handle);
    context_reacquire(context);
}

CUresult submit_with_prefetch(struct api_call *call, const struct node *launch,
                              struct operation *operation)
{
    struct context *context = call->context;
    struct stream *stream = operation->stream;
    struct kernel *kernel = kernel_find(context, operation->kernel);
    struct prefetch_state *state = &kernel->prefetch;
    struct range_set ranges;

    if (!may_gain(context, stream, state))
        return submit_operation(call, operation);
    state->last_work = get_last_sequence(context) + 1;

    bool may_sample = trial_timer_poll(context);

    renew_trial(state);

    bool is_sampled = may_sample && state->trial.verdict == TRIAL_OPEN;
    enum trial_method method =
        is_sampled ? trial_get_next_method(&state->trial) : state->trial.verdict == TRIAL_WON;

    if (!is_sampled && method == METHOD_PLAIN)
        return submit_operation(call, operation);
    if (!kernel_find_managed_ranges(kernel, &launch->config, launch->arguments, &ranges)) {
        if (kernel->is_analyzed && is_sampled)
            state->trial.verdict = TRIAL_LOST;
        return submit_operation(call, operation);
    }
    operation->node = nullptr;
    prepare_operation(context, operation);
    flush_batch(context);
    deferred_order_stream(context, stream);
    if (is_sampled)
        trial_begin_sample(context, &state->trial, method, stream);
    if (method == METHOD_NEW)
        prefetch_ranges(context, stream, &ranges);

    CUresult result = submit_operation(call, operation);

    if (is_sampled)
        trial_end_sample(context, stream);
    return result;
}

CUresult query_managed_range(struct api_call *call, size_t count,
                             const CUmem_range_attribute *attributes, void **values,
                             CUdeviceptr address, int address_index)
{
    drain_all_contexts(call->context);

    CUresult result = forward_with_address(call, address, address_index);
    struct allocation allocation = allocation_find(address);

    if (result != CUDA_SUCCESS || !allocation_is_plain_managed(&allocation) || !process_is_active())
        return result;
    for (size_t i = 0; i < count; i++) {
        if (attributes[i] == CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION)
            *(int *)values[i] = CU_DEVICE_INVALID;
        if (attributes[i] == CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE)
            *(CUmemLocationType *)values[i] = CU_MEM_LOCATION_TYPE_INVALID;
    }
    return result;
}
