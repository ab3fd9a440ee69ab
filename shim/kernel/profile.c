#include "profile.h"

/* Limits are powers of two, so that batches keep the same lengths. */
unsigned scale_in_flight_limit(unsigned limit, nanos duration)
{
    for (; limit && (duration > MAX_RUN_AHEAD_TIME || limit > MAX_IN_FLIGHT_WAITS); limit /= 2)
        duration /= 2;
    return limit < 2 ? 0 : limit;
}

void profile_note_real_wait(struct kernel_profile *profile, nanos duration)
{
    unsigned limit = scale_in_flight_limit(MAX_IN_FLIGHT_WAITS, duration * MAX_IN_FLIGHT_WAITS);

    if (profile->in_flight_limit != limit) /* other threads read this cache line */
        profile->in_flight_limit = limit;
}

void profile_note_drain(struct kernel_profile *profile, unsigned deferral_count)
{
    if (deferral_count >= MIN_DEFERRALS_PER_DRAIN)
        backoff_reset(&profile->observed_backoff);
    else
        backoff_note_failure(&profile->observed_backoff, OBSERVED_WAIT_BACKOFF,
                             profile->wait_count);
}

bool profile_keeps_wait(struct kernel_profile *profile)
{
    return backoff_is_active(&profile->observed_backoff, profile->wait_count++);
}

void profile_note_return(struct kernel_profile *profile, bool is_prompt, bool is_real_wait)
{
    if (is_prompt)
        profile->return_score += profile->return_score < MAX_RETURN_SCORE;
    else if (profile->return_score > -MAX_RETURN_SCORE)
        profile->return_score -= PAUSE_PENALTY;
    if (is_real_wait)
        profile->awaited_count += profile->awaited_count < MAX_AWAITED_COUNT;
    else
        profile->awaited_count = 0;
}
