/* The SIM_* environment variables, which README.md describes. */
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include "entry.h"

enum { MAX_DEVICES = 8 };

struct settings {
    size_t memory; /* of each device */
    int devices;
    bool hmm;
    bool concurrent_managed;
    bool eager_uploads;
    bool launch_blocking;
    unsigned patience_ms;
    unsigned plain_cost_ms, tuned_cost_ms;
    unsigned startup_ms;
    unsigned haste_percent;
    unsigned queue_depth; /* 0 for no limit */
    int log_file;         /* -1 for none */
};

const struct settings *settings(void);

/* The next number below `limit` in the sequence that SIM_SEED chooses. */
size_t settings_random(size_t limit);

/* Counts a call, and returns the error that SIM_FAIL wants from it, if any. */
CUresult settings_injected_failure(const char *symbol);

#endif
