/* Device temporaries. A stream keeps its own from call to call, so reusing them needs no wait.
 * Under capture, or past the cache's limits, they are allocated and freed in stream order. */
#pragma once

#include "core/call.h"

void sl_device_allocate(struct call *call, struct temporary *temporary);
void sl_device_release(struct call *call, const struct temporary *temporary);

/* Memory through which the blocks of one launch talk, and a tag that no word of it has yet. */
void *sl_cells(struct call *call, size_t size, uint32_t *tag);

void sl_workspace_leave(struct call *call);
/* Frees, in stream order, everything that is cached for the call's stream. */
void sl_workspace_release(struct call *call);
