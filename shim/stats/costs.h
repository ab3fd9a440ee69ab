/* Where the program's time went, added up from the spans. */
#ifndef SLIPSTREAM_COSTS_H
#define SLIPSTREAM_COSTS_H

#include "gpu_time.h"
#include "subjects.h"
#include "time_kinds.h"

struct costs {
    nanos times[TIME_KINDS];
    struct gpu_time gpu;
    nanos first_call_time;
    bool has_started; /* the program has allocated, copied or launched */
    int64_t copy_counts[COPY_KIND_COUNT][COPY_SIZE_COUNT];
    int64_t batch_counts[BATCH_END_COUNT];
    struct cost coupling_copies; /* on the legacy stream, behind the work of two others */
    int64_t repeated_frees;      /* of a size that was freed before */
    int64_t oversize_frees;      /* those of them that pool_limit rules out */
    size_t largest_oversize;
};

extern struct costs costs;

/* Also charges a kept wait to its subject. */
void costs_add(const struct span *span, struct subject *subject, nanos end_time);

#endif
