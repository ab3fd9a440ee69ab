/* Judges one value: the current token of each line of a row. */
#ifndef SLIPSTREAM_AB_VALUES_H
#define SLIPSTREAM_AB_VALUES_H

#include "judge.h"
#include "text/roles.h"

/* For a token that is equal in all plain runs. */
void judge_steady_value(struct judge *judge);

/* For any other. `follows_timing` is as for classify_varying_value(). */
enum role judge_varying_value(struct judge *judge, bool follows_timing);

#endif
