/* Recognizes a number that is the reading of a clock while its run was in progress. */
#ifndef SLIPSTREAM_AB_CLOCKS_H
#define SLIPSTREAM_AB_CLOCKS_H

#include "journal.h"
#include "text/tokens.h"

/* The clock may be CLOCK_REALTIME or CLOCK_MONOTONIC, and the unit s, ms, µs or ns. */
bool is_clock_reading(const struct token *token, const struct run *run);

#endif
