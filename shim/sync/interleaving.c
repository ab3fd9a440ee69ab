#include "interleaving.h"

#include "deferred.h"
#include "graph/batch.h"
#include "graph/dependencies.h"

/* Kernels count as spinning until they are analyzed, and the program may never wait for those. A
 * stream is most likely idle just before its turn, so the polls go on for a whole round. */
static void poll_streams(struct context *context)
{
    struct interleaving *state = context->interleaving;

    if (backoff_is_active(&state->poll_backoff, state->switch_count))
        return;
    if (++state->poll_count % MAX_BATCHED_STREAMS == 0)
        backoff_note_failure(&state->poll_backoff, INTERLEAVING_POLL_BACKOFF, state->switch_count);
    for (struct stream *stream = TAILQ_FIRST(&context->streams->unsynchronized), *next; stream;
         stream = next) {
        next = TAILQ_NEXT(stream, link);
        if (stream_may_spin(stream))
            stream_poll(context, stream);
    }
}

/* Streams can share a hardware queue. If work waits for another stream's, a different order of
 * submission could put the latter behind it for good. */
static bool all_work_ends(struct context *context, const struct node *node)
{
    if (request_summaries(context, node, 1) != PARALLELISM_FOUND)
        return false;
    FOR_EACH_UNSYNCHRONIZED (stream, context) {
        if (stream_may_stall(stream)) {
            poll_streams(context);
            return false;
        }
    }
    return true;
}

/* A long run is a batch of its own. The legacy stream orders its work with that of others. */
static bool may_park(struct context *context, const struct stream *stream)
{
    struct interleaving *state = context->interleaving;

    return process.settings.overlap && process.settings.reach != REACH_ANY &&
           state->run_length < FIRST_BATCH_LENGTH && !stream_is_legacy(stream) &&
           !stream_is_legacy(batch_get_stream(context)) && !context->deferred->buffered_count &&
           ++state->switch_count > MIN_STREAM_SWITCHES;
}

static bool has_abandoned_stream(const struct context *context)
{
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (stream->is_parked &&
            get_last_sequence(context) - stream->last_work[REASON_NONE] > MAX_BATCH_LENGTH)
            return true;
    return false;
}

void interleaving_select_stream(struct context *context, struct stream *stream,
                                const struct node *node)
{
    struct interleaving *state = context->interleaving;

    if (context->batch->parked_count &&
        (has_abandoned_stream(context) || !all_work_ends(context, node)))
        flush_batch(context);
    if (batch_get_stream(context) == stream) {
        state->run_length++;
        return;
    }
    if (batch_get_stream(context) && !(may_park(context, stream) && all_work_ends(context, node) &&
                                       batch_switch_stream(context, stream)))
        flush_batch(context);
    state->run_length = 1;
}
