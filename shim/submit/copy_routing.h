/* copy_stream = auto. The legacy stream orders a copy behind the work of all blocking streams, and
 * their later work behind the copy. A wait for each of them before the copy, and one for the copy,
 * give that order on any stream. Those waits can be overlapped. */
#ifndef SLIPSTREAM_COPY_ROUTING_H
#define SLIPSTREAM_COPY_ROUTING_H

#include "copy_request.h"
#include "driver/api_call.h"
#include "stream/operation.h"

/* Returns whether a copy on `stream` is worth trying to move, given its footprint. */
bool routing_applies_to(const struct api_call *call, const struct stream *stream);

/* Makes the first waits, and changes `operation` to run on another stream. Returns false if it has
 * to stay. May release the lock. */
bool routing_begin(struct api_call *call, const struct copy *copy, struct operation *operation);

/* Takes the `result` of submitting that operation, and makes the last wait. Returns false if the
 * driver has refused it, as the async form does a few copies. May release the lock. */
bool routing_end(struct api_call *call, const struct operation *operation, CUresult *result);

#endif
