/* Takes the samples of a trial on the GPU, from the program's own work. */
#ifndef SLIPSTREAM_TRIAL_TIMER_H
#define SLIPSTREAM_TRIAL_TIMER_H

#include "base/trial.h"
#include "stream_table.h"

/* A context takes one sample at a time. */
struct trial_timer {
    CUevent start_event, end_event;
    struct trial *trial; /* NULL if no sample is in flight */
    enum trial_method method;
    nanos start_time, host_time; /* the latter is 0 until the sample has ended */
};

/* Collects a finished sample, of any trial. Returns whether the next can begin. */
bool trial_timer_poll(struct context *context);

/* Call these around the submission. The stream must have nothing buffered ahead of it. */
void trial_begin_sample(struct context *context, struct trial *trial, enum trial_method method,
                        struct stream *stream);
void trial_end_sample(struct context *context, struct stream *stream);

/* Call before `trial` is freed, or with NULL for all. */
void trial_cancel(struct context *context, const struct trial *trial);

#endif
