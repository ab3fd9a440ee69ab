#include "stream.h"

#include "context.h"
#include "memory.h"
#include "settings.h"
#include "system.h"

static void release(void *stream)
{
    capture_forget_stream(stream);
}

static struct handle_kind stream_kind = {.size = sizeof(struct CUstream_st), .release = release};

bool stream_is_legacy(CUstream stream)
{
    return stream == stream->handle.context->legacy_stream;
}

bool stream_is_blocking(CUstream stream)
{
    return !(stream->flags & CU_STREAM_NON_BLOCKING);
}

static CUstream create(CUcontext context, unsigned flags)
{
    static unsigned long long last_id;
    CUstream stream = handle_create(&stream_kind, context);

    stream->id = ++last_id;
    stream->flags = flags;
    stream->queue = queue_create(context, stream_is_blocking(stream));
    return stream;
}

static CUstream legacy_stream(CUcontext context)
{
    if (!context->legacy_stream)
        context->legacy_stream = create(context, CU_STREAM_DEFAULT);
    return context->legacy_stream;
}

static CUstream per_thread_stream(CUcontext context)
{
    for (CUstream stream = context->per_thread_streams; stream; stream = stream->next_per_thread)
        if (stream->thread == system_thread_number())
            return stream;

    CUstream stream = create(context, CU_STREAM_DEFAULT);
    stream->thread = system_thread_number();
    stream->next_per_thread = context->per_thread_streams;
    return context->per_thread_streams = stream;
}

CUstream stream_get_default(CUcontext context)
{
    return entry_is_per_thread() ? per_thread_stream(context) : legacy_stream(context);
}

static bool is_special(CUstream handle)
{
    return !handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
}

CUresult stream_find(CUstream handle, CUstream *stream)
{
    if (!is_special(handle)) {
        *stream = handle;
        return handle_check(handle, &stream_kind);
    }

    CUcontext context = context_current();
    TRY(context_status(context));
    bool per_thread = handle ? handle == CU_STREAM_PER_THREAD : entry_is_per_thread();
    *stream = per_thread ? per_thread_stream(context) : legacy_stream(context);
    return CUDA_SUCCESS;
}

static void await_room(CUstream stream)
{
    struct mark oldest = queue_end(stream->queue);
    struct marks goals = {0};

    if (!settings()->queue_depth || oldest.position <= settings()->queue_depth)
        return;
    oldest.position -= settings()->queue_depth;
    marks_add(&goals, oldest);
    queue_wait(&goals, stream->handle.context);
}

static CUresult submit_after(CUstream stream, struct work *work, struct mark moment)
{
    CUcontext context = stream->handle.context;
    CUresult allowed = capture_check_use(stream);
    if (allowed != CUDA_SUCCESS) {
        work_release(work);
        return allowed;
    }
    if (capture_includes(stream)) {
        capture_add(stream, work);
        return CUDA_SUCCESS;
    }

    struct marks after = {0};
    marks_add(&after, moment);
    if (stream_is_legacy(stream))
        queue_mark_all(&after, context, true);
    else if (stream_is_blocking(stream) && context->legacy_stream)
        marks_add(&after, queue_end(context->legacy_stream->queue));
    entry_log("queue %s %llu", work_name(work), stream->id);
    queue_append(stream->queue, work, &after);
    queue_hasten(stream->queue);
    await_room(stream);
    return CUDA_SUCCESS;
}

CUresult stream_submit(CUstream stream, struct work *work)
{
    return submit_after(stream, work, (struct mark){0});
}

CUresult stream_submit_barrier(CUstream stream, struct mark moment)
{
    return submit_after(stream, &(struct work){.kind = WORK_MARKER}, moment);
}

/* A wait or query on the legacy stream covers the blocking streams, but not the reverse. */
static CUresult find_outstanding(CUstream stream, struct marks *outstanding)
{
    TRY(capture_refuse(stream));
    TRY(capture_check_use(stream));
    TRY(capture_check_unsafe_call());
    if (stream_is_legacy(stream))
        queue_mark_all(outstanding, stream->handle.context, true);
    else
        marks_add(outstanding, queue_end(stream->queue));
    return CUDA_SUCCESS;
}

CUresult stream_wait(CUstream stream)
{
    struct marks outstanding = {0};
    TRY(find_outstanding(stream, &outstanding));
    return queue_wait(&outstanding, stream->handle.context);
}

static CUresult synchronize(CUstream stream)
{
    TRY(stream_find(stream, &stream));

    CUcontext context = stream->handle.context;
    TRY(stream_wait(stream));
    memory_release_freed(context);
    return CUDA_SUCCESS;
}

static CUresult query(CUstream stream)
{
    struct marks outstanding = {0};
    TRY(stream_find(stream, &stream));
    TRY(find_outstanding(stream, &outstanding));
    return queue_poll(&outstanding, stream->handle.context);
}

STREAM_ENTRY(cuStreamSynchronize, _ptsz, (CUstream stream), synchronize(stream))
STREAM_ENTRY(cuStreamQuery, _ptsz, (CUstream stream), query(stream))

static CUresult create_for_program(CUstream *stream, unsigned flags, int priority)
{
    if (flags & ~CU_STREAM_NON_BLOCKING)
        return CUDA_ERROR_INVALID_VALUE;
    *stream = create(context_current(), flags);
    (*stream)->priority = priority;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    ENTER(cuStreamCreate, NEEDS_CONTEXT);
    return create_for_program(stream, flags, 0);
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    ENTER(cuStreamCreateWithPriority, NEEDS_CONTEXT);
    return create_for_program(stream, flags, priority);
}

CUresult cuStreamDestroy_v2(CUstream stream)
{
    ENTER(cuStreamDestroy_v2, NEEDS_INIT);
    if (is_special(stream))
        return CUDA_ERROR_INVALID_HANDLE;
    TRY(handle_check(stream, &stream_kind));
    handle_destroy(stream);
    return CUDA_SUCCESS;
}

#define STREAM_PROPERTY(name, pointer_type, member, ends_capture)                                  \
    static CUresult read_##name(CUstream stream, pointer_type value)                               \
    {                                                                                              \
        TRY(stream_find(stream, &stream));                                                         \
        if (ends_capture)                                                                          \
            TRY(capture_refuse(stream));                                                           \
        *value = stream->member;                                                                   \
        return CUDA_SUCCESS;                                                                       \
    }                                                                                              \
    STREAM_ENTRY(name, _ptsz, (CUstream stream, pointer_type value), read_##name(stream, value))

STREAM_PROPERTY(cuStreamGetFlags, unsigned *, flags, true)
STREAM_PROPERTY(cuStreamGetPriority, int *, priority, false)
STREAM_PROPERTY(cuStreamGetId, unsigned long long *, id, false)
STREAM_PROPERTY(cuStreamGetCtx, CUcontext *, handle.context, true)
