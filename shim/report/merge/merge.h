/* One report on several processes. */
#ifndef SLIPSTREAM_MERGE_H
#define SLIPSTREAM_MERGE_H

#include "read.h"

#include <stdio.h>

#define MERGED_TITLE "Merged from "

/* False without memory. */
bool write_merged(FILE *out, struct saved_list *list);

#endif
