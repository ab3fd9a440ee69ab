/* Parses a kernel, and inlines the functions that it calls. */
#ifndef SLIPSTREAM_ANALYSIS_PARSER_H
#define SLIPSTREAM_ANALYSIS_PARSER_H

#include "code.h"
#include "kernel/image/ptx.h"

/* The result refers to the module's text. */
struct code *parse_kernel(struct workspace *workspace, const struct ptx_index *index,
                          const char *symbol);

#endif
