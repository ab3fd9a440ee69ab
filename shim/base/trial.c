#include "trial.h"

#include "tuning.h"

void trial_add_sample(struct trial *trial, enum trial_method method, nanos duration)
{
    const nanos *best = trial->best_times;
    const unsigned *counts = trial->sample_counts;

    if (!trial->sample_counts[method]++ || duration < best[method])
        trial->best_times[method] = duration;
    if (!counts[METHOD_PLAIN] || !counts[METHOD_NEW])
        return;
    if (best[METHOD_PLAIN] - best[METHOD_NEW] > DECISIVE_TRIAL_GAIN &&
        best[METHOD_PLAIN] > 2 * best[METHOD_NEW])
        trial->verdict = TRIAL_WON;
    else if (counts[METHOD_PLAIN] >= TRIAL_SAMPLES && counts[METHOD_NEW] >= TRIAL_SAMPLES)
        trial->verdict =
            best[METHOD_NEW] * 100 < best[METHOD_PLAIN] * (100 - MIN_TRIAL_GAIN_PERCENT)
                ? TRIAL_WON
                : TRIAL_LOST;
}
