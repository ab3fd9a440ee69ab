#include "accounting.h"

#include "deferred.h"
#include "driver/api.h"
#include "host_pause.h"
#include "scheduler.h"

void account_operation(struct context *context, const struct operation *operation)
{
    struct stream *stream = operation->stream;

    stream_add_bounded_work(context, stream, operation->reason, operation->footprint);
    if (operation->writes_host)
        stream->last_download = get_last_sequence(context);
    if (operation->may_spin)
        stream_note_spinning_work(context, stream);
    stream->last_kernel = operation->kernel;
    stream->last_work_time = this_thread.call_start_time;
    if (stream->handle)
        stream_add_usage(context, stream,
                         operation_reaches_host(operation) ? nullptr : &operation->accesses);
    pause_begin(context, operation->kernel);
}

struct snapshot take_snapshot(const struct context *context, const struct stream *stream)
{
    return (struct snapshot){get_last_sequence(context),
                             stream ? stream->ordered_wait : deferred_get_last(context)};
}

void account_completion(struct context *context, struct stream *stream, struct snapshot snapshot)
{
    if (stream)
        stream_mark_synchronized(context, stream, snapshot.sequence);
    else
        streams_mark_synchronized(context, snapshot.sequence);
    deferred_retire(context, snapshot.wait_number);
    scheduler_note_idle(context);
}

CUresult synchronize_in_driver(struct context *context, const struct stream *stream)
{
    CUstream handle = stream ? stream->handle : nullptr;

    context_release(context);

    CUresult result = stream ? driver.cuStreamSynchronize(handle) : driver.cuCtxSynchronize();

    context_reacquire(context);
    return result;
}
