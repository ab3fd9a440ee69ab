/* Matches the lines of the outputs with each other, and judges the resulting rows. */
#ifndef SLIPSTREAM_AB_MATCHING_H
#define SLIPSTREAM_AB_MATCHING_H

#include "index.h"
#include "judge.h"

/* Matches the nth lines. Returns false as soon as that pairs lines of different shapes. */
bool judge_by_position(struct judge *judge);

/* Matches the nth lines of each shape, so that a stray line does not misalign the rest. */
void judge_by_shape(struct judge *judge, struct shape_index *index);

#endif
