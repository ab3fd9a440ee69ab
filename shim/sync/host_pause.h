/* The time that the host spends between an operation and its next call. */
#ifndef SLIPSTREAM_HOST_PAUSE_H
#define SLIPSTREAM_HOST_PAUSE_H

#include "driver/context.h"

struct host_pause {
    CUfunction kernel; /* of that operation */
    nanos start_time;  /* 0 once the host has returned */
};

void pause_begin(struct context *context, CUfunction kernel);

/* The host has returned with another operation, or to wait for real. Updates the kernel's profile.
 */
void pause_end(struct context *context);
void pause_end_with_wait(struct context *context);

/* Leaves out the time so far, which the shim has spent itself. */
void pause_restart(struct context *context);

/* Returns whether the current call has ended a pause no longer than `duration`. */
bool pause_is_within(const struct context *context, nanos duration);

/* Returns the length of the pause so far, or 0 if the host has returned. */
nanos pause_measure(const struct context *context);

#endif
