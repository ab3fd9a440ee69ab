/* The report's counters. They never drive a decision. */
#ifndef SLIPSTREAM_COUNTERS_H
#define SLIPSTREAM_COUNTERS_H

#include "algorithms.h"
#include "base/sync_reason.h"
#include "base/thread.h"
#include "causes.h"

/* One for each context, under its lock. Every member is a uint64_t, so that they can be summed. */
struct counters {
    uint64_t waits_seen, waits_deferred, waits_deferrable;
    uint64_t waits_kept[REASON_COUNT];
    uint64_t pool_hits, pool_peak_bytes;
    uint64_t pool_misses_by_cause[POOL_MISS_COUNT];
    uint64_t launches_seen, launches_replayed, graphs_built, graphs_launched;
    uint64_t copies_redirected, copies_inlined, copies_pipelined, copies_gathered;
    uint64_t waits_overlapped, branched_graphs_launched, launches_prefetched, downloads_read_ahead;
    uint64_t suspensions, resumptions;
    uint64_t estimated_saving; /* in ns, with mode = observe */
};

/* For the counters that are also kept by algorithm. */
#define COUNT_WITH_ALGORITHM(counters, name)                                                       \
    do {                                                                                           \
        (counters).name++;                                                                         \
        if (this_thread.algorithm)                                                                 \
            this_thread.algorithm->name++;                                                         \
    } while (0)

struct process_counters {
    _Atomic uint64_t drains_for_clocks, drains_for_output;
    const char *_Atomic escape; /* how a pointer to host-visible memory reached the GPU */
    _Atomic enum policy_reach escape_remedy;
};

extern struct process_counters process_counters;

void counters_add(struct counters *total, const struct counters *part);

#endif
