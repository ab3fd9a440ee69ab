#include "redirect.h"

#include "driver/api.h"
#include "numbered_streams.h"
#include "sync/deferred.h"

#define FOR_EACH_SLOT(slot, context)                                                               \
    for (struct redirected_copies *slot = (context)->redirection->slots; /* NOLINT */              \
         (slot) < (context)->redirection->slots + (context)->redirection->slot_count; (slot)++)

void redirect_note_stream_removal(struct context *context, const struct stream *stream)
{
    FOR_EACH_SLOT (slot, context) {
        if (slot->to == stream)
            slot->to = nullptr;
        if (slot->from == stream)
            slot->from = get_legacy_stream(context);
    }
}

static bool is_default_stream(const struct stream *stream)
{
    return stream_is_legacy(stream) || stream->owner;
}

static struct policy_copy_stream get_choice(void)
{
    return this_thread.algorithm ? this_thread.algorithm->copy_stream
                                 : process.settings.copy_stream;
}

bool redirect_applies_to(const struct context *context, const struct operation *operation)
{
    return operation->is_redirectable && get_choice().kind > COPY_KEEP &&
           is_default_stream(operation->stream) && context_may_optimize(context);
}

static struct stream *get_chosen_stream(struct context *context)
{
    struct policy_copy_stream choice = get_choice();

    if (choice.kind == COPY_THREAD)
        return stream_get(context, CU_STREAM_PER_THREAD);
    return stream_find(context, choice.kind == COPY_LAST ? this_thread.last_stream
                                                         : numbered_streams_find(choice.nth));
}

static bool would_be_ordered(const struct stream *stream, const struct stream *default_stream)
{
    return stream == default_stream || streams_are_coupled(stream, default_stream);
}

/* Frees the slot if its copies have finished. Returns whether they are still running. */
static bool poll_slot(struct redirected_copies *slot)
{
    if (slot->from && !process.capture_count && driver.cuEventQuery(slot->event) == CUDA_SUCCESS)
        slot->from = nullptr;
    return slot->from;
}

static bool must_follow(const struct stream *origin, const struct access_set *accesses,
                        const struct redirected_copies *slot)
{
    /* Later work on any blocking stream may rely on the legacy stream to pass this order on. */
    if (stream_is_legacy(origin) && slot->from->owner)
        return true;
    return would_be_ordered(origin, slot->from) &&
           (!accesses || access_sets_intersect(accesses, &slot->accesses));
}

/* Orders `stream` behind the redirected copies that work on `origin` would follow, if it had these
 * accesses. NULL stands for any. */
static void order_behind_copies(struct context *context, struct stream *stream,
                                const struct stream *origin, const struct access_set *accesses)
{
    FOR_EACH_SLOT (slot, context) {
        if (!slot->from || slot->to == stream || !must_follow(origin, accesses, slot) ||
            !poll_slot(slot))
            continue;
        flush_batch(context);
        if (driver.cuStreamWaitEvent(stream->handle, slot->event, 0) != CUDA_SUCCESS)
            deferred_check_result(context, driver.cuEventSynchronize(slot->event));
        stream_add_work(context, stream, REASON_NONE);
        stream_add_usage(context, stream, &slot->accesses);
        stream->last_kernel = nullptr;
    }
}

static const struct access_set *get_accesses_to_order(const struct operation *operation)
{
    return operation_reaches_host(operation) || operation->blocks_host ? nullptr
                                                                       : &operation->accesses;
}

void redirect_order_operation(struct context *context, const struct operation *operation)
{
    order_behind_copies(context, operation->stream, operation->stream,
                        get_accesses_to_order(operation));
}

void redirect_order_wait(struct context *context, struct stream *stream)
{
    if (is_default_stream(stream))
        order_behind_copies(context, stream, stream, nullptr);
}

static bool conflicts_with(const struct stream *stream, const struct operation *operation)
{
    return would_be_ordered(stream, operation->stream) &&
           usage_intersects(&stream->usage, &operation->accesses);
}

static bool join_conflicts(struct context *context, struct stream *target,
                           const struct operation *operation, struct stream **joined)
{
    if (!other_usage_may_intersect(&context->streams->usage_totals, &target->usage,
                                   &operation->accesses))
        return true;
    FOR_EACH_UNSYNCHRONIZED (other, context) {
        if (other == target || !conflicts_with(other, operation))
            continue;
        if (!stream_is_usable(other) || !join_streams(context, target, other))
            return false;
        *joined = other;
    }
    return true;
}

struct stream *redirect_prepare(struct context *context, const struct operation *operation,
                                struct stream **joined)
{
    struct stream *target = get_chosen_stream(context);

    /* The legacy stream passes on to a per-thread stream the order of every blocking one. */
    if (operation->stream->owner && stream_is_unsynchronized(get_legacy_stream(context)))
        return nullptr;
    if (!target || target == operation->stream || stream_is_legacy(target) ||
        !join_conflicts(context, target, operation, joined))
        return nullptr;
    order_behind_copies(context, target, operation->stream, get_accesses_to_order(operation));
    return target;
}

static struct redirected_copies *get_slot(struct context *context, const struct stream *to,
                                          const struct stream *from)
{
    struct redirection *redirection = context->redirection;
    struct redirected_copies *unused = redirection->slots + redirection->slot_count;

    FOR_EACH_SLOT (slot, context)
        if (slot->to == to && slot->from == from)
            return slot;
    FOR_EACH_SLOT (slot, context)
        if (!poll_slot(slot))
            return slot;
    if (redirection->slot_count == COUNT_OF(redirection->slots) ||
        !driver_create_event(&unused->event))
        return nullptr;
    unused->from = nullptr;
    redirection->slot_count++;
    return unused;
}

void redirect_note_copy(struct context *context, const struct operation *redirected,
                        struct stream *from)
{
    struct redirected_copies *slot = get_slot(context, redirected->stream, from);
    CUstream handle = redirected->stream->handle;

    if (slot && !poll_slot(slot))
        *slot = (struct redirected_copies){.to = redirected->stream, .event = slot->event};
    if (!slot || driver.cuEventRecord(slot->event, handle) != CUDA_SUCCESS) {
        deferred_check_result(context, driver.cuStreamSynchronize(handle));
        return;
    }
    slot->from = from;
    access_set_merge(&slot->accesses, &redirected->accesses);
}

void redirect_drain(struct context *context)
{
    assert_locked(context);
    FOR_EACH_SLOT (slot, context) {
        if (slot->from)
            deferred_check_result(context, driver.cuEventSynchronize(slot->event));
        slot->from = nullptr;
    }
}
