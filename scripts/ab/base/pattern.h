/* Regular expressions in the syntax of POSIX awk, matched against bytes. */
#ifndef SLIPSTREAM_AB_PATTERN_H
#define SLIPSTREAM_AB_PATTERN_H

#include "span.h"

/* Exits with a message if `source` is invalid. */
struct pattern *compile_pattern(const char *source);
void free_pattern(struct pattern *pattern);

bool matches_pattern(struct pattern *pattern, struct span text);

/* Returns the leftmost longest match, whose `start` is null if there is none. */
struct span find_match(struct pattern *pattern, struct span text);

#endif
