/* Everything that an A/B found, and the three forms in which it is written. */
#ifndef SLIPSTREAM_AB_RESULTS_H
#define SLIPSTREAM_AB_RESULTS_H

#include "activity.h"
#include "measures.h"
#include "policy.h"

struct arm_result {
    const struct arm *arm;
    struct policy *policy; /* null if it is no longer valid */
    struct activity activity;
    struct mapping *findings;
};

struct results {
    const struct journal *journal;
    struct measure measures[MEASURE_KINDS];
    struct arm_result *arms; /* by index in the journal; the plain arm has only `arm` */
};

void load_results(struct results *results, const struct journal *journal);
void free_results(struct results *results);

/* Writes the activity and the findings of one shimmed arm, with `margin` before each line. */
void write_arm_result(FILE *out, const struct results *results, size_t arm_index,
                      const char *margin);

void write_text(FILE *out, const struct results *results);
void write_json(FILE *out, const struct results *results);
void write_markdown(FILE *out, const struct results *results);

#endif
