/* The spans that the trace will show. The recorder's lock protects them. */
#ifndef SLIPSTREAM_TRACE_BUFFER_H
#define SLIPSTREAM_TRACE_BUFFER_H

#include "span.h"

#include <sys/types.h>

struct trace_record {
    struct span span;
    nanos end_time;
    struct subject *subject;
    pid_t thread;
    bool is_on_progress_thread;
};

struct trace_buffer {
    struct trace_record *records;
    size_t count, dropped_count;
};

extern struct trace_buffer trace_buffer;

void trace_buffer_add(const struct span *span, struct subject *subject, nanos end_time);

#endif
