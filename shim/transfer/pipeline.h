/* Medium and large copies of pageable memory. The driver stages them on one thread; we stage them
 * on several, through a ring of pinned slots, wherever that measures faster. */
#ifndef SLIPSTREAM_PIPELINE_H
#define SLIPSTREAM_PIPELINE_H

#include "base/lazy_resource.h"
#include "method_choice.h"
#include "staging_ring.h"
#include "stream/stream_table.h"

/* One for each power of two. */
#define SIZE_CLASS_COUNT 64

struct lazy_ring {
    struct lazy_resource resource;
    bool is_pinned;
    struct staging_ring ring;
};

struct pipeline {
    struct lazy_ring small, large; /* the small one pays for its pinning sooner */
    bool is_busy;

    const struct stream *copying_stream; /* whose chunks are in flight */
    atomic_uint finished_count;          /* a futex that changes when they have arrived */

    const struct thread *timed_thread; /* whose copy the driver is making, for a trial */
    nanos timed_start;
    struct {
        struct method_choice linear, pitched;
    } choices[DEVICE_TO_HOST + 1][SIZE_CLASS_COUNT];
};

bool pipeline_suits(const struct transfer *transfer);

/* Copies on the stream and waits for it. Returning false leaves the whole copy to the driver. May
 * release the lock. */
bool pipeline_copy(struct context *context, const struct transfer *transfer,
                   const struct stream *stream);

/* Call at the end of each copy that pipeline_copy may have left to the driver. */
void pipeline_note_result(struct context *context, const struct transfer *transfer,
                          CUresult result);

/* Call before submitting to `stream`, or with NULL to any stream. Work that landed between two
 * chunks would tear the copy. May release the lock. */
void pipeline_wait_for_copy(struct context *context, const struct stream *stream);

void pipeline_reset(struct context *context);

#endif
