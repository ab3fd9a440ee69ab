/* Libraries whose own clock reads and system calls reveal no deferred wait to the program. */
#ifndef SLIPSTREAM_EXEMPTIONS_H
#define SLIPSTREAM_EXEMPTIONS_H

#include "loader/objects.h"

bool is_exempt_from_scan(const struct object *object);

#endif
