/* What the timed runs measured: the whole-process time, and the figure that --figure names. */
#ifndef SLIPSTREAM_AB_MEASURES_H
#define SLIPSTREAM_AB_MEASURES_H

#include "journal.h"

enum measure_kind { MEASURE_TIME, MEASURE_FIGURE, MEASURE_KINDS };

struct measure {
    enum measure_kind kind;
    bool is_requested;
    char *unit;     /* "" if there is none */
    double *values; /* by arm, then by timed run; NAN where a run printed no figure */
    size_t run_count;

    /* The line of the first figure. Its start is null if there is none. */
    struct span line;
    struct mapping *line_file;
};

/* Figures are converted to the unit of the first. */
struct measure load_measure(const struct journal *journal, enum measure_kind kind);
void free_measure(struct measure *measure);

static inline double *get_values(const struct measure *measure, size_t arm_index)
{
    return measure->values + arm_index * measure->run_count;
}

/* Writes what `measure` is, without a full stop. */
void write_caption(FILE *out, const struct journal *journal, const struct measure *measure);

#endif
