/* Compares the outputs of one channel, as bytes or as text. */
#ifndef SLIPSTREAM_AB_OUTPUTS_H
#define SLIPSTREAM_AB_OUTPUTS_H

#include "channel.h"

/* Prints the findings, and marks each output that differs. Every output must be mapped. */
enum ab_verdict compare_outputs(struct channel *channel);

#endif
