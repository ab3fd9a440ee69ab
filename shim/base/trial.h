/* Decides between two methods by timing both. */
#ifndef SLIPSTREAM_TRIAL_H
#define SLIPSTREAM_TRIAL_H

#include "clock.h"

enum trial_method { METHOD_PLAIN, METHOD_NEW, METHOD_COUNT };

/* All zero is a trial that has not begun. */
struct trial {
    enum { TRIAL_OPEN, TRIAL_WON, TRIAL_LOST } verdict; /* on METHOD_NEW */
    nanos best_times[METHOD_COUNT];
    unsigned sample_counts[METHOD_COUNT];
};

static inline enum trial_method trial_get_next_method(const struct trial *trial)
{
    return trial->sample_counts[METHOD_NEW] > trial->sample_counts[METHOD_PLAIN] ? METHOD_PLAIN
                                                                                 : METHOD_NEW;
}

void trial_add_sample(struct trial *trial, enum trial_method method, nanos duration);

#endif
