/* Compares text outputs, value by value. */
#ifndef SLIPSTREAM_AB_TEXT_H
#define SLIPSTREAM_AB_TEXT_H

#include "channel.h"

/* Offsets in an output are 32 bits wide, and a line has to fit the regex functions. */
constexpr size_t MAX_TEXT_SIZE = 1 << 30;

/* Prints the findings, and marks each output that differs. */
enum ab_verdict compare_text(struct channel *channel);

#endif
