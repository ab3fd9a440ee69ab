/* Judges how many lines there are of each shape, and their order. */
#ifndef SLIPSTREAM_AB_STRUCTURE_H
#define SLIPSTREAM_AB_STRUCTURE_H

#include "index.h"
#include "judge.h"

/* Needs rewound cursors. */
void judge_structure(struct judge *judge, const struct shape_index *index);

#endif
