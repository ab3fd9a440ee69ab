/* Tells inline system calls that are evidently no clock and no output from all others. */
#ifndef SLIPSTREAM_SYSTEM_CALLS_H
#define SLIPSTREAM_SYSTEM_CALLS_H

#include "functions.h"

/* Returns whether every path through `function` reaches the SYSCALL instruction at `address` with
 * the constant number of a harmless call, such as futex. Not reentrant. */
bool is_harmless_system_call(struct code_range function, const uint8_t *address);

#endif
