#include "trial_timer.h"

#include "driver/api.h"

/* The slower of host and GPU sets the rate. */
bool trial_timer_poll(struct context *context)
{
    struct trial_timer *timer = context->timer;
    float milliseconds;

    if (!timer->trial)
        return true;
    if (!timer->host_time || !streams_may_be_queried(context) ||
        driver.cuEventQuery(timer->end_event) != CUDA_SUCCESS)
        return false;
    if (driver.cuEventElapsedTime(&milliseconds, timer->start_event, timer->end_event) ==
        CUDA_SUCCESS) {
        nanos gpu_time = (nanos)(milliseconds * 1e6F);

        trial_add_sample(timer->trial, timer->method,
                         gpu_time > timer->host_time ? gpu_time : timer->host_time);
    } else {
        timer->trial->verdict = TRIAL_LOST;
    }
    timer->trial = nullptr;
    return true;
}

static bool record_time(CUevent *event, struct stream *stream)
{
    stream->queue_depth++;
    return (*event || driver.cuEventCreate(event, CU_EVENT_DEFAULT) == CUDA_SUCCESS) &&
           driver.cuEventRecord(*event, stream->handle) == CUDA_SUCCESS;
}

void trial_begin_sample(struct context *context, struct trial *trial, enum trial_method method,
                        struct stream *stream)
{
    struct trial_timer *timer = context->timer;

    if (record_time(&timer->start_event, stream))
        *timer = (struct trial_timer){
            timer->start_event, timer->end_event, trial, method, get_time(), 0};
    else
        trial->verdict = TRIAL_LOST;
}

void trial_end_sample(struct context *context, struct stream *stream)
{
    struct trial_timer *timer = context->timer;

    if (!timer->trial || timer->host_time)
        return;
    timer->host_time = get_time() - timer->start_time + 1;
    if (process.capture_count || !record_time(&timer->end_event, stream))
        timer->trial = nullptr;
}

void trial_cancel(struct context *context, const struct trial *trial)
{
    if (!trial || context->timer->trial == trial)
        context->timer->trial = nullptr;
}
