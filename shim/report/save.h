/* Writing files at exit, without harm to the process. */
#ifndef SLIPSTREAM_SAVE_H
#define SLIPSTREAM_SAVE_H

#include "format/summary.h"

#include <stdio.h>

typedef void writer(FILE *out, struct summary *summary);

bool is_stderr(const char *path);

/* JSON or text, by the path. */
writer *report_writer(const char *path);

/* `mode` is fopen's. False, with errno set, on failure. */
bool save(const char *path, const char *mode, writer *write, struct summary *summary);

#endif
