/* Exponential backoff. A `position` is any value that only grows, such as a time or a count. */
#ifndef SLIPSTREAM_BACKOFF_H
#define SLIPSTREAM_BACKOFF_H

#include <stdint.h>

struct backoff_rule {
    int64_t first_interval, factor, max_interval;
};

/* All zero is a backoff that has had no failure. */
struct backoff {
    int64_t interval, end;
};

static inline void backoff_note_failure(struct backoff *backoff, struct backoff_rule rule,
                                        int64_t position)
{
    int64_t interval = backoff->interval ? backoff->interval * rule.factor : rule.first_interval;

    backoff->interval = interval < rule.max_interval ? interval : rule.max_interval;
    backoff->end = position + backoff->interval;
}

static inline void backoff_reset(struct backoff *backoff)
{
    *backoff = (struct backoff){};
}

static inline bool backoff_is_active(const struct backoff *backoff, int64_t position)
{
    return position < backoff->end;
}

#endif
