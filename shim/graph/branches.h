/* When a graph may run independent nodes out of order. Work on another stream could tell, by taking
 * one node's write as a sign that an earlier node has finished. So there is none when the graph is
 * launched, and later work follows the graph's end. */
#ifndef SLIPSTREAM_BRANCHES_H
#define SLIPSTREAM_BRANCHES_H

#include "stream/stream_table.h"

struct branch_order {
    CUevent end_event; /* of the last graph with branches */
    const struct stream *stream;
    uint64_t launch_count;
    int64_t attempt_count; /* the position for `backoff` */
    struct backoff backoff;
    struct footprint footprints[MAX_BATCH_LENGTH]; /* scratch space */
};

/* Counts an attempt. Returns whether such a graph may be launched on the stream now. */
bool branches_are_allowed(struct context *context, const struct stream *stream);

/* Call straight after that launch. */
void branches_note_launch(struct context *context, struct stream *stream);

/* Returns the event that the stream has to wait for before its next work, or NULL. */
CUevent branches_take_event(struct context *context, struct stream *stream);

/* Waits for the last graph with branches. */
CUresult branches_drain(struct context *context);

#endif
