/* Memsets as helper kernels. In a graph, a kernel follows another sooner than it follows a memset.
 */
#ifndef SLIPSTREAM_FILL_H
#define SLIPSTREAM_FILL_H

#include "graph/node.h"
#include "stream/stream_table.h"

/* Turns a memset's node into a helper kernel's, if one can serve. */
void fill_convert_memset(struct context *context, const struct stream *stream,
                         union node_buffer *buffer);

/* Makes `first` do the work of `next` too, if both are helper kernels that zero a little memory. */
bool fill_merge(struct node *first, const struct node *next);

#endif
