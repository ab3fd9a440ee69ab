/* Bounds the memory that PTX takes in the whole process. Calls for different sources can be
 * concurrent. Each function that takes a source accepts NULL, for PTX that is not available. */
#ifndef SLIPSTREAM_IMAGE_PTX_CACHE_H
#define SLIPSTREAM_IMAGE_PTX_CACHE_H

#include "container.h"
#include "ptx_module.h"

/* One PTX entry of an image, and its module while that is cached. */
struct ptx_source;

/* The source refers to the payload of `entry`. Returns NULL if memory runs out. */
struct ptx_source *ptx_source_create(const struct container_entry *entry);

void ptx_source_destroy(struct ptx_source *source);

/* Makes `source` refer to its own compressed copy of the payload. If that fails, or exceeds the
 * limit on such copies, returns false, and the caller destroys `source`. */
bool ptx_source_retain(struct ptx_source *source);

/* Returns a new reference to the module, or NULL after filling `failure`. */
struct ptx_module *ptx_source_acquire(struct ptx_source *source, struct summary_failure *failure);

/* Returns how many bytes of text the next ptx_source_acquire has to read. */
size_t ptx_source_count_unread_bytes(const struct ptx_source *source);

#endif
