/* Waits, streams, events and capture. */
#include "hooks.h"

#include "current_call.h"
#include "submit/streams.h"
#include "submit/synchronize.h"

CUresult on_stream_wait(void)
{
    return synchronize_stream(get_call());
}

CUresult on_stream_query(void)
{
    return query_stream(get_call());
}

CUresult on_context_wait(void)
{
    return synchronize_context(get_call(), nullptr);
}

CUresult on_named_context_wait(CUcontext context)
{
    return synchronize_context(get_call(), context);
}

CUresult on_event_wait(CUevent event)
{
    return observe_event(get_call(), event);
}

CUresult on_stream_create(CUstream *stream, unsigned flags)
{
    return create_stream(claim_call(), stream, flags);
}

CUresult on_stream_destroy(CUstream stream)
{
    return destroy_stream(get_call(), stream);
}

CUresult on_stream_attributes(void)
{
    return set_stream_attributes(claim_call());
}

CUresult on_event_create(CUevent *event, unsigned flags)
{
    return create_event(claim_call(), event, flags);
}

CUresult on_event_destroy(CUevent event)
{
    return destroy_event(get_call(), event);
}

CUresult on_event_record(CUevent event)
{
    return record_event(claim_call(), event);
}

CUresult on_stream_wait_event(CUstream, CUevent event)
{
    return order_behind_event(claim_call(), event);
}

CUresult on_capture_begin(void)
{
    return begin_capture(claim_call());
}

CUresult on_capture_end(void)
{
    return end_capture(get_call());
}
