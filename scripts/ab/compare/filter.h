/* Applies --ignore, --figure and the locale's decimal comma to an output. */
#ifndef SLIPSTREAM_AB_FILTER_H
#define SLIPSTREAM_AB_FILTER_H

#include "channel.h"

struct filter_result {
    bool has_ignored_line, has_figure;
};

/* Replaces `output->file` by a filtered copy with the same line numbers, if there is a filter. */
void filter_output(const struct journal *journal, struct output *output,
                   struct filter_result *result);

#endif
