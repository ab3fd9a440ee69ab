/* Binaries by their source, in a directory that only the user or root can write. */
#pragma once

#include "text.h"

#include <limits.h>

bool sl_disk_cache_get(const struct text *source, struct text *binary);
/* Evicts the least recently used entries to stay within the size limit. A cache that cannot be
 * written costs only time. */
void sl_disk_cache_put(const struct text *source, const struct text *binary);

/* Makes the directory if need be. False if there is none that can be trusted. */
bool sl_cache_directory(char path[PATH_MAX]);
