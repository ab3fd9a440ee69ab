#include "host_pause.h"

#include "kernel/kernel_table.h"

void pause_begin(struct context *context, CUfunction kernel)
{
    if (!context_is_contended(context))
        *context->pause = (struct host_pause){
            kernel, this_thread.is_call_slow ? get_time() : this_thread.call_start_time};
}

bool pause_is_within(const struct context *context, nanos duration)
{
    nanos start_time = context->pause->start_time;

    return start_time && this_thread.call_start_time - start_time <= duration;
}

static void record_return(struct context *context, bool is_real_wait)
{
    if (!context->pause->start_time)
        return;
    profile_note_return(kernel_get_profile(context, context->pause->kernel),
                        pause_is_within(context, MAX_HOST_PAUSE), is_real_wait);
    context->pause->start_time = 0;
}

void pause_end(struct context *context)
{
    record_return(context, false);
}

void pause_end_with_wait(struct context *context)
{
    record_return(context, true);
}

void pause_restart(struct context *context)
{
    if (context->pause->start_time)
        context->pause->start_time = get_time();
}

nanos pause_measure(const struct context *context)
{
    return context->pause->start_time ? get_time() - context->pause->start_time : 0;
}
