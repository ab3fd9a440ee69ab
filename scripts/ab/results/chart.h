/* Draws one measure of every arm as bars, followed by the ratios to the plain arm. */
#ifndef SLIPSTREAM_AB_CHART_H
#define SLIPSTREAM_AB_CHART_H

#include "measures.h"

struct number_text {
    char text[32];
};

/* `value` with the digits that are shown for this kind of measure. */
struct number_text format_measurement(const struct measure *measure, double value);

void write_chart(FILE *out, const struct journal *journal, const struct measure *measure);

#endif
