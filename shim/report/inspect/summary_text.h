/* Prints one kernel on stdout, under its demangled name. */
#ifndef SLIPSTREAM_INSPECT_SUMMARY_TEXT_H
#define SLIPSTREAM_INSPECT_SUMMARY_TEXT_H

#include "kernel/analysis/summary.h"

void print_known_kernel(const char *symbol, const struct kernel_summary *summary);

void print_unknown_kernel(const char *symbol, const char *reason);

#endif
