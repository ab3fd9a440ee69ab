/* Whether the pipeline or the driver is faster for one class of copies. A periodic trial times both
 * on the program's own copies. Between trials the faster one serves. */
#ifndef SLIPSTREAM_METHOD_CHOICE_H
#define SLIPSTREAM_METHOD_CHOICE_H

#include "base/tuning.h"

enum copy_method { METHOD_DRIVER, METHOD_TIMED_DRIVER, METHOD_PIPELINE };

/* The first copy of a run is often slow, so the median of these counts. */
#define RATE_SAMPLE_COUNT 3

/* In bytes a microsecond, the newest first. */
struct rate_samples {
    int64_t rates[RATE_SAMPLE_COUNT];
};

/* All zero is the initial state. */
struct method_choice {
    int64_t copy_count;           /* the position for `trial_backoff` */
    struct backoff trial_backoff; /* a trial begins at its end */
    struct rate_samples pipeline, driver;
};

/* Returns the method for the next copy. A trial moves on only when that copy has been recorded. */
enum copy_method choice_get_method(struct method_choice *choice);

/* Records that `size` bytes were copied. `duration` leaves out the wait for earlier work. */
void choice_note_duration(struct method_choice *choice, enum copy_method method, size_t size,
                          nanos duration);

#endif
