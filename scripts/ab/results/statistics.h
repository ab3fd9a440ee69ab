/* Means, and the ratio of the plain arm to another with its 95% interval. */
#ifndef SLIPSTREAM_AB_STATISTICS_H
#define SLIPSTREAM_AB_STATISTICS_H

#include "measures.h"

/* What cannot be computed is NAN. */
struct statistics {
    double mean, min, max;
    double ratio, low, high;
};

enum conclusion {
    CONCLUSION_LOWER,
    CONCLUSION_HIGHER,
    CONCLUSION_NOISE,
    CONCLUSION_TOO_FEW_RUNS,
};

/* The plain arm has no ratio. */
struct statistics compute_statistics(const struct measure *measure, size_t arm_index);

/* What the interval says about the measure with Slipstream. */
enum conclusion draw_conclusion(struct statistics statistics, size_t run_count);

#endif
