#include "cross_context.h"

#include "drain.h"
#include "driver/context_table.h"
#include "forward.h"
#include "stream/stream_table.h"

struct submission {
    const struct context *origin;
    CUstream handle;
    bool is_recorded;
};

/* A peer copy on a default stream also joins the legacy streams of its endpoints' contexts. */
static void record_submission(struct context *context, void *argument)
{
    struct submission *submission = argument;
    CUstream handle = submission->handle;
    bool is_default = handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
    bool is_origin = context == submission->origin;
    struct stream *stream = !is_default
                                ? stream_find(context, handle)
                                : stream_get(context, is_origin ? handle : CU_STREAM_LEGACY);

    if (!stream)
        return;
    stream_add_work(context, stream, REASON_OTHER_CONTEXT);
    stream_add_usage(context, stream, nullptr);
    stream->last_kernel = nullptr;
    stream->queue_depth++;
    submission->is_recorded |= is_origin || !is_default;
}

CUresult submit_across_contexts(struct api_call *call, CUstream handle)
{
    struct submission submission = {.origin = call->context, .handle = handle};

    quiesce_all_contexts(call->context);

    CUresult result = forward_call(call);

    if (result != CUDA_SUCCESS)
        return result;
    if (handle && process_is_active())
        visit_all_contexts(call->context, record_submission, &submission);
    if (!submission.is_recorded)
        process_disable("the program works outside the contexts that we follow");
    return result;
}
