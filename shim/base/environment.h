/* Switches in the environment. */
#ifndef SLIPSTREAM_ENVIRONMENT_H
#define SLIPSTREAM_ENVIRONMENT_H

#include <stdlib.h>
#include <string.h>

/* Returns whether the variable is present, and neither empty nor "0". */
static inline bool is_variable_set(const char *name)
{
    const char *value = getenv(name);

    return value && *value && strcmp(value, "0") != 0;
}

#endif
