/* Zeroes freed device memory, since old programs rely on new memory reading as zero. */
#ifndef SLIPSTREAM_ZERO_FILL_H
#define SLIPSTREAM_ZERO_FILL_H

#include "stream/stream_table.h"

/* Adds a memset of the range as a deferred wait, which puts it ahead of all later work. */
bool zero_fill(struct context *context, uintptr_t start, size_t size);

#endif
