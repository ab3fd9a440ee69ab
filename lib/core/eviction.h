/* Bounds the size of the compile cache. */
#pragma once

/* Deletes the least recently used entries in the directory `path` until the rest fit
 * $SLIP_CACHE_MAX_KB. Other files are neither counted nor deleted. */
void sl_evict_entries(const char *path);
