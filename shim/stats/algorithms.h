/* The policy and counters of each algorithm in the library. */
#ifndef SLIPSTREAM_ALGORITHMS_H
#define SLIPSTREAM_ALGORITHMS_H

#include "base/process.h"

#include <stdint.h>

struct algorithm {
    _Atomic uint64_t calls, waits_seen, waits_deferred, copies_redirected;
    enum policy_sync sync;
    struct policy_copy_stream copy_stream;
};

extern struct algorithm algorithms[];
extern const unsigned algorithm_count;

const char *algorithm_get_name(const struct algorithm *algorithm);

/* Returns NULL for an unknown name. */
struct algorithm *algorithm_find(const char *name);

/* Call once the policy is loaded. */
void algorithms_read_policy(void);

#endif
