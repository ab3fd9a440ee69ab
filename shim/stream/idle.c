#include "idle.h"

#include "base/tuning.h"
#include "driver/api.h"
#include "stream_table.h"

static bool finishes_by(const struct stream_table *table, const struct stream *stream,
                        nanos deadline)
{
    if (stream == table->buffered_stream && table->last_submitted_work <= stream->synchronized_work)
        return true;
    if (!stream_is_usable(stream))
        return false;

    CUresult state;

    do
        state = driver.cuStreamQuery(stream->handle);
    while (state == CUDA_ERROR_NOT_READY && get_time() < deadline);
    return state == CUDA_SUCCESS;
}

static bool is_idle_by(const struct context *context, nanos deadline)
{
    while (!context_threads_have_left_driver(context))
        if (get_time() >= deadline)
            return false;
    FOR_EACH_UNSYNCHRONIZED (stream, context)
        if (!finishes_by(context->streams, stream, deadline))
            return false;
    return true;
}

bool wait_until_idle(struct context *context)
{
    struct backoff *backoff = &context->streams->idle_backoff;
    nanos start_time = get_time();
    bool may_spin = !backoff_is_active(backoff, start_time);

    assert_locked(context);
    if (context_get_state(context) != CONTEXT_ACTIVE || !streams_may_be_queried(context))
        return false;
    if (is_idle_by(context, may_spin ? start_time + IDLE_TIMEOUT : start_time)) {
        backoff->interval = 0;
        return true;
    }
    if (may_spin)
        backoff_note_failure(backoff, IDLE_BACKOFF, start_time);
    return false;
}
