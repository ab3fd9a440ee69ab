#include "method_choice.h"

static int64_t get_median(const struct rate_samples *samples)
{
    static_assert(RATE_SAMPLE_COUNT == 3);

    const int64_t *rates = samples->rates;
    int64_t low = rates[0] < rates[1] ? rates[0] : rates[1], high = rates[0] + rates[1] - low;

    if (rates[2] < low)
        return low;
    return rates[2] > high ? high : rates[2];
}

static bool is_pipeline_faster(const struct method_choice *choice)
{
    return get_median(&choice->pipeline) * 100 >
           get_median(&choice->driver) * MIN_PIPELINE_RATE_PERCENT;
}

static void schedule_trial(struct method_choice *choice)
{
    backoff_note_failure(&choice->trial_backoff, COPY_TRIAL_BACKOFF, choice->copy_count);
}

/* A few large copies by the driver cost much, so the first trial leaves them out if it can. */
static bool beats_assumed_driver(struct method_choice *choice)
{
    if (choice->trial_backoff.interval)
        return false;
    for (unsigned i = 0; i < RATE_SAMPLE_COUNT; i++)
        choice->driver.rates[i] = ASSUMED_DRIVER_RATE;
    return is_pipeline_faster(choice);
}

/* Returns how many samples the current trial has, or a negative number between trials. */
static int64_t get_trial_step(const struct method_choice *choice)
{
    return choice->copy_count - choice->trial_backoff.end;
}

enum copy_method choice_get_method(struct method_choice *choice)
{
    if (get_trial_step(choice) >= 0)
        return get_trial_step(choice) < RATE_SAMPLE_COUNT ? METHOD_PIPELINE : METHOD_TIMED_DRIVER;
    choice->copy_count++;
    return is_pipeline_faster(choice) ? METHOD_PIPELINE : METHOD_DRIVER;
}

static void advance_trial(struct method_choice *choice)
{
    choice->copy_count++;
    if (get_trial_step(choice) == (int64_t)2 * RATE_SAMPLE_COUNT ||
        (get_trial_step(choice) == RATE_SAMPLE_COUNT && beats_assumed_driver(choice)))
        schedule_trial(choice);
}

void choice_note_duration(struct method_choice *choice, enum copy_method method, size_t size,
                          nanos duration)
{
    struct rate_samples *samples = method == METHOD_PIPELINE ? &choice->pipeline : &choice->driver;

    *samples = (struct rate_samples){
        {(int64_t)size * MICROS(1) / (duration + 1), samples->rates[0], samples->rates[1]}};
    if (get_trial_step(choice) >= 0) {
        advance_trial(choice);
    } else if (!is_pipeline_faster(choice)) {
        /* It may have lost only to a brief load on the CPUs. */
        backoff_reset(&choice->trial_backoff);
        schedule_trial(choice);
    }
}
