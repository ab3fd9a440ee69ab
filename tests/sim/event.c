#include "event.h"

#include "context.h"
#include "stream.h"
#include "system.h"

struct CUevent_st {
    struct handle handle;
    bool timed;
    uint64_t recording; /* unique to each record; 0 before the first */
    struct mark moment;
    uint64_t time_ns;
    struct capture_point captured;
};

static void release(void *event)
{
    capture_point_clear(&((CUevent)event)->captured);
}

static struct handle_kind event_kind = {.size = sizeof(struct CUevent_st), .release = release};

static uint64_t added_ns;

void event_advance_clock(uint64_t milliseconds)
{
    added_ns += milliseconds * 1000000;
}

void event_stamp(CUevent event, uint64_t recording)
{
    if (handle_is(event, &event_kind) && event->recording == recording && event->timed)
        event->time_ns = system_now_ns() + added_ns;
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    ENTER(cuEventCreate, NEEDS_CONTEXT);
    *event = handle_create(&event_kind, context_current());
    (*event)->timed = !(flags & CU_EVENT_DISABLE_TIMING);
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event)
{
    ENTER(cuEventDestroy_v2, NEEDS_INIT);
    TRY(handle_check(event, &event_kind));
    handle_destroy(event);
    return CUDA_SUCCESS;
}

static CUresult record(CUevent event, CUstream stream)
{
    static uint64_t last_recording;

    TRY(handle_check(event, &event_kind));
    TRY(stream_find(stream, &stream));
    if (event->handle.context != stream->handle.context)
        return CUDA_ERROR_INVALID_HANDLE;

    capture_point_clear(&event->captured);
    if (capture_includes(stream)) {
        capture_point_merge(&event->captured, &stream->captured);
        return CUDA_SUCCESS;
    }
    event->recording = ++last_recording;
    TRY(stream_submit(stream,
                      &(struct work){.kind = WORK_MARKER, .marker = {event, event->recording}}));
    event->moment = queue_end(stream->queue);
    return CUDA_SUCCESS;
}

static CUresult make_stream_wait(CUstream stream, CUevent event)
{
    TRY(handle_check(event, &event_kind));
    TRY(stream_find(stream, &stream));
    if (capture_includes(stream) || capture_point_is_live(&event->captured))
        return capture_join(stream, &event->captured, event->recording != 0);
    return stream_submit_barrier(stream, event->moment);
}

STREAM_ENTRY(cuEventRecord, _ptsz, (CUevent event, CUstream stream), record(event, stream))
STREAM_ENTRY(cuEventRecordWithFlags, _ptsz, (CUevent event, CUstream stream, unsigned flags),
             flags ? CUDA_ERROR_NOT_SUPPORTED : record(event, stream))
STREAM_ENTRY(cuStreamWaitEvent, _ptsz, (CUstream stream, CUevent event, unsigned flags),
             flags ? CUDA_ERROR_NOT_SUPPORTED : make_stream_wait(stream, event))

/* Waits for the context, where the real driver would only follow it. */
CUresult cuCtxRecordEvent(CUcontext context, CUevent event)
{
    ENTER(cuCtxRecordEvent, NEEDS_CONTEXT);
    TRY(context_wait(context));
    return record(event, NULL);
}

static CUresult find_outstanding(CUevent event, struct marks *outstanding)
{
    TRY(handle_check(event, &event_kind));
    if (capture_point_is_live(&event->captured))
        return CUDA_ERROR_CAPTURED_EVENT;
    TRY(capture_check_unsafe_call());
    marks_add(outstanding, event->moment);
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event)
{
    ENTER(cuEventQuery, NEEDS_INIT);
    struct marks outstanding = {0};
    TRY(find_outstanding(event, &outstanding));
    return queue_poll(&outstanding, event->handle.context);
}

CUresult cuEventSynchronize(CUevent event)
{
    ENTER(cuEventSynchronize, NEEDS_INIT);
    struct marks outstanding = {0};
    TRY(find_outstanding(event, &outstanding));
    return queue_wait(&outstanding, event->handle.context);
}

static CUresult check_has_time(CUevent event)
{
    TRY(handle_check(event, &event_kind));
    if (!event->timed || event->recording == 0)
        return CUDA_ERROR_INVALID_HANDLE;
    return mark_has_passed(event->moment) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

static CUresult measure_interval(float *milliseconds, CUevent start, CUevent end)
{
    TRY(check_has_time(start));
    TRY(check_has_time(end));
    *milliseconds = (float)(int64_t)(end->time_ns - start->time_ns) / 1e6F;
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    ENTER(cuEventElapsedTime, NEEDS_INIT);
    return measure_interval(milliseconds, start, end);
}

CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end)
{
    ENTER(cuEventElapsedTime_v2, NEEDS_INIT);
    return measure_interval(milliseconds, start, end);
}
