/* Applies the rule to rows: whatever holds in every plain run must hold in every shimmed run. */
#ifndef SLIPSTREAM_AB_JUDGE_H
#define SLIPSTREAM_AB_JUDGE_H

#include "evidence.h"
#include "shuffle.h"
#include "tolerance.h"

/* What one pass over the rows finds. */
struct assessment {
    struct findings findings;
    struct evidence evidence;
    struct largest_change largest_change;
    bool has_reordered_lines;
};

struct judge {
    struct channel *channel;
    struct walker walker;
    struct shuffle shuffle;
    struct assessment assessment;
};

void init_judge(struct judge *judge, struct channel *channel);
void free_judge(struct judge *judge);

/* Discards the assessment, before another pass. */
void reset_assessment(struct judge *judge);

/* Returns false if the lines of `row` were matched by position and have different shapes. */
bool judge_row(struct judge *judge, const struct row *row);

/* Notes, once, that the order of lines varies between plain runs. */
void note_reordered_lines(struct judge *judge, uint32_t line_number);

#endif
