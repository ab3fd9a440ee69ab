/* When the sizes of temporaries vary, a block is allocated with padding, so that it can serve other
 * sizes later. Padding in a live block cannot be reclaimed, so its total is small. */
#ifndef SLIPSTREAM_SIZE_CLASSES_H
#define SLIPSTREAM_SIZE_CLASSES_H

#include "base/tuning.h"

/* All zero is the initial state. */
struct size_classes {
    unsigned unmatched_free_count; /* frees that no request has followed */
    unsigned variation_score;

    /* The limit on all live padding, when it was set, and what the driver has allocated since. */
    size_t padding_limit;
    nanos limit_time;
    size_t allocated_bytes, device_bytes;
};

struct padding_choice {
    size_t max_cached; /* in a cached block that serves the request */
    size_t of_new;     /* in a block that the driver allocates for it */
};

/* Call these for each free and each request of cuMemAlloc's memory. */
void size_classes_note_free(struct size_classes *classes);
void size_classes_note_request(struct size_classes *classes, bool is_recurring);

/* Call for each request that the driver serves. */
void size_classes_note_miss(struct size_classes *classes, size_t size);

/* For a request whose size does not recur. The context must be current. */
struct padding_choice size_classes_choose_padding(struct size_classes *classes, size_t size);

/* From now on, no block of the process gets padding. */
void size_classes_disable(void);

#endif
