/* The JSON form of a report. A key may be added within a version, but never changed or dropped. */
#ifndef SLIPSTREAM_JSON_H
#define SLIPSTREAM_JSON_H

#include "summary.h"

#include <stdio.h>

#define JSON_FORMAT "slipstream-report"
#define JSON_VERSION 1

struct table_keys {
    const char *table, *texts[ROW_TEXTS];
};

extern const char *const time_keys[TIME_KINDS];
extern const struct table_keys table_keys[TABLES];

void json_write(FILE *out, struct summary *summary);

/* Any bytes as a JSON string. The caller frees it; NULL without memory. */
char *json_quote(const char *text);

#endif
