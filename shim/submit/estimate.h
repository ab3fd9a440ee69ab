/* The dry run's estimate: how much of each call's time the speed-ups would have saved. These
 * functions do nothing unless mode = observe. */
#ifndef SLIPSTREAM_ESTIMATE_H
#define SLIPSTREAM_ESTIMATE_H

#include "driver/api_call.h"

/* Records that `call` would have had this speed-up. */
void estimate_note_gain(struct api_call *call, enum call_gain gain);
void estimate_end_call(struct api_call *call);

/* Call when the driver has allocated, or freed, memory that the pool could cache. */
void estimate_note_allocation(struct context *context, size_t size);
void estimate_note_free(struct context *context, size_t size);

#endif
