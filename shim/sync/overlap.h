/* Overlapped waits: deferred waits that do not order all later work.
 *
 * The work that one covers is awaited, and stays among its stream's unsynchronized work. A later
 * operation follows only the awaited work that its footprint conflicts with. Anything else first
 * chains all overlapped waits, which makes them ordinary deferred ones. So while there is awaited
 * work, all other work has a footprint too, and nothing can observe the order. */
#ifndef SLIPSTREAM_OVERLAP_H
#define SLIPSTREAM_OVERLAP_H

#include "deferred.h"
#include "stream/operation.h"

/* All zero is the initial state. */
struct overlap {
    int64_t attempt_count; /* the position for `backoff` */
    struct backoff backoff;
    const struct stream *previous_stream; /* the last one used, at the last copy that could move */
    int score;                            /* relative to FIRST_OVERLAP_SCORE */
    bool has_upload; /* awaited or deferred work may still read the program's host memory */
};

/* Counts a wait or a copy that could gain. Returns false if recent ones have not. */
bool overlap_begin_attempt(struct context *context);
void overlap_note_result(struct context *context, bool has_gained);

/* Returns whether operations should have their footprints found. */
static inline bool overlap_needs_footprints(const struct context *context)
{
    const struct overlap *overlap = context->overlap;

    return overlap->attempt_count &&
           !backoff_is_active(&overlap->backoff, overlap->attempt_count + OVERLAP_LEAD_ATTEMPTS);
}

/* A wait can be overlapped if both return true. With `allows_uploads`, the program is not told that
 * the work has finished. */
bool overlap_is_possible(struct context *context);
bool overlap_suits_stream(struct context *context, struct stream *stream, bool allows_uploads);

void overlap_add_wait(struct context *context, struct stream *stream);

/* Limits how far the host runs ahead, after a wait behind `kernel`. May release the lock. */
void overlap_throttle(struct context *context, CUfunction kernel);

/* Call before each operation is submitted or buffered. */
void overlap_order_operation(struct context *context, const struct operation *operation);

/* Call before the program is told that any work has finished. May release the lock. */
void overlap_finish_uploads(struct context *context);

/* Returns true unless the stream's unsynchronized work is known to be independent of `footprint`.
 */
bool stream_conflicts_with(const struct stream *stream, const struct footprint *footprint);

#endif
