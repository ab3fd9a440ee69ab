/* Rewrites PTX to log its accesses to global memory. Shares no code with the analysis. */
#ifndef ORACLE_INSTRUMENT_H
#define ORACLE_INSTRUMENT_H

#include <stddef.h>

/* A variable of the rewritten module, which must hold the log's address before any launch. The log
 * is an array of observed_access. Element 0 instead starts with the 64-bit count of accesses, which
 * goes on rising when the log is full. */
#define LOG_VARIABLE "oracle_log"

constexpr size_t LOG_CAPACITY = (size_t)16 << 20;

/* Returns allocated text. Ends the process at a memory instruction that it cannot rewrite. */
char *instrument_ptx(const char *text);

#endif
