/* The rows of the report's table of time. */
#ifndef SLIPSTREAM_TIME_KINDS_H
#define SLIPSTREAM_TIME_KINDS_H

enum time_kind {
    TIME_KEPT_WAITS,
    TIME_SKIPPED_WAITS,
    TIME_EVENT_WAITS,
    TIME_COPY_WAITS,
    TIME_SETTLING,
    WAIT_TIME_KINDS,

    TIME_LAUNCHES = WAIT_TIME_KINDS,
    TIME_COPIES,
    TIME_ALLOCATIONS,
    TIME_STARTUP,
    TIME_OTHER_CALLS,
    TIME_KINDS
};

/* Earlier reports lack these. */
static inline bool time_kind_is_optional(enum time_kind kind)
{
    return kind == TIME_COPY_WAITS || kind == TIME_STARTUP;
}

#endif
