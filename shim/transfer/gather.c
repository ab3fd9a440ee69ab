#include "gather.h"

#include "base/tuning.h"
#include "graph/batch.h"
#include "helper_kernels.h"
#include "sync/accounting.h"
#include "sync/deferred.h"
#include "sync/host_pause.h"
#include "sync/scheduler.h"

/* Matches helper_kernels.ptx.in. */
#define BLOCK_THREADS (UPLOAD_SLOT_BYTES / 16)

bool gather_suits(size_t size)
{
    return process.settings.gather && size <= MAX_GATHERED_UPLOAD;
}

/* Returns the stream's last buffered node if it runs `helper`, or else NULL. */
static struct node *find_last_node(const struct context *context, const struct stream *stream,
                                   enum helper helper)
{
    struct node *last = batch_get_stream(context) == stream ? batch_get_last(context) : nullptr;

    return last && node_get_kernel_handle(last) == context->helpers->functions[helper] ? last
                                                                                       : nullptr;
}

/* Returns whether an upload that cannot be merged is worth a node of its own. */
static bool should_begin_group(struct context *context, const struct stream *stream, size_t size)
{
    struct gather_state *state = &context->helpers->gather;

    state->run_length = find_last_node(context, stream, HELPER_STORE) ? state->run_length + 1 : 0;
    return (size > MAX_INLINE_COPY_BYTES || state->run_length >= MIN_UPLOAD_RUN) &&
           !backoff_is_active(&state->kept_wait_backoff, state->group_request_count++);
}

static bool is_group_full(const struct context *context, size_t size)
{
    const struct gather_state *state = &context->helpers->gather;

    return state->ring.group_length + count_upload_slots(size) > MAX_GATHERED_SLOTS ||
           (batch_get_length(context) > 1 && state->merge_count >= MAX_MERGES_BEHIND_WORK);
}

static void append_upload(struct context *context, const struct transfer *upload)
{
    upload_ring_append(&context->helpers->gather.ring, upload->device, upload->host, upload->size);
    context->counters.copies_gathered++;
    context->benefit_points += INLINE_COPY_POINTS;
    this_thread.is_call_slow |= upload->size > MAX_QUICK_UPLOAD;
    pause_end(context);
    balance_note_operation(&context->batch->balance);
}

static enum gather_result finish_upload(struct context *context, struct stream *stream,
                                        const struct node *node, bool is_deferred)
{
    CUfunction kernel = node_get_kernel_handle(node);

    scheduler_keep_or_flush(context, stream, node);
    if (is_deferred) {
        pause_begin(context, kernel);
        return GATHER_DEFERRED;
    }
    account_operation(context, &(struct operation){.stream = stream, .kernel = kernel});
    return GATHER_UNSYNCHRONIZED;
}

static enum gather_result begin_group(struct context *context, struct stream *stream,
                                      const struct kernel *helper, const struct transfer *upload)
{
    struct gather_state *state = &context->helpers->gather;
    struct launch_config config = {
        {count_upload_slots(upload->size), 1, 1}, {BLOCK_THREADS, 1, 1}, 0};
    union node_buffer buffer;

    upload_ring_begin_group(&state->ring);
    state->merge_count = 0;
    append_upload(context, upload);
    helper_make_node(&buffer, helper, &config,
                     (void *[]){(void *)&state->ring.slots, &state->ring.group_start});
    scheduler_enqueue(context, stream, &buffer.node);
    return finish_upload(context, stream, &buffer.node, false);
}

/* A buffered node on a synchronized stream belongs to a deferred wait that has no fence yet, so
 * that wait covers whatever is added to the node. */
static enum gather_result extend_group(struct context *context, struct stream *stream,
                                       struct node *node, const struct transfer *upload)
{
    struct gather_state *state = &context->helpers->gather;

    append_upload(context, upload);
    node->config.grid[0] = state->ring.group_length;
    state->merge_count++;
    balance_note_batch(&context->batch->balance, 2, true); /* it saves a launch, as replay does */
    return finish_upload(context, stream, node, !stream_is_unsynchronized(stream));
}

enum gather_result gather_upload(struct context *context, struct stream *stream,
                                 const struct transfer *upload)
{
    const struct upload_ring *ring = &context->helpers->gather.ring;
    const struct kernel *helper = helper_get(context, HELPER_SCATTER, stream);

    if (!helper || !upload_ring_has_space(ring, upload->size))
        return GATHER_REFUSED;

    struct node *last = find_last_node(context, stream, HELPER_SCATTER);

    if (last && is_group_full(context, upload->size))
        flush_batch(context);
    else if (last && !upload_ring_overlaps_group(ring, upload->device, upload->size))
        return extend_group(context, stream, last, upload);
    else if (!should_begin_group(context, stream, upload->size))
        return GATHER_REFUSED;
    return begin_group(context, stream, helper, upload);
}

void gather_note_wait(struct context *context)
{
    struct gather_state *state = &context->helpers->gather;

    if (deferred_is_observable(context))
        backoff_reset(&state->kept_wait_backoff);
    else
        backoff_note_failure(&state->kept_wait_backoff, KEPT_UPLOAD_BACKOFF,
                             state->group_request_count);
}
