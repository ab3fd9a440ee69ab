#include "trace_buffer.h"

#include "base/thread.h"

#include <stdlib.h>
#include <unistd.h>

/* The limits that docs/trace.md states. */
#define MAX_SPANS 200000
#define MIN_OTHER_CALL_TIME MICROS(10)

struct trace_buffer trace_buffer;

void trace_buffer_add(const struct span *span, struct subject *subject, nanos end_time)
{
    static thread_local pid_t thread;
    struct trace_buffer *buffer = &trace_buffer;

    if (span->kind == SPAN_OTHER_CALL && end_time - span->start_time < MIN_OTHER_CALL_TIME)
        return;
    if (!buffer->records && !buffer->dropped_count)
        buffer->records = calloc(MAX_SPANS, sizeof *buffer->records);
    if (!buffer->records || buffer->count == MAX_SPANS) {
        buffer->dropped_count++;
        return;
    }
    if (!thread)
        thread = gettid();
    buffer->records[buffer->count++] =
        (struct trace_record){*span, end_time, subject, thread, this_thread.is_background};
}
