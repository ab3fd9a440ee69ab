/* Whether buffering gains more than it loses. It loses when sequences fail to repeat. It also loses
 * when the program leaves a batch behind, since that starts only when the progress thread finds it,
 * and the program may be polling for its result. */
#ifndef SLIPSTREAM_BATCH_BALANCE_H
#define SLIPSTREAM_BATCH_BALANCE_H

#include "base/tuning.h"

/* All zero is the initial state. */
struct batch_balance {
    nanos gained_time; /* less the late starts */
    int64_t operation_count;
    unsigned unreplayed_count; /* operations that were buffered in vain, in a row */
    struct backoff backoff;
};

void balance_note_batch(struct batch_balance *balance, unsigned length, bool is_replayed);
void balance_note_late_start(struct batch_balance *balance, nanos delay);

/* Call for each operation that could be buffered. */
void balance_note_operation(struct batch_balance *balance);

bool balance_allows_buffering(const struct batch_balance *balance);

#endif
