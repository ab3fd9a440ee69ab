#include "results.h"

#include "arm_policy.h"
#include "base/support.h"
#include "rules.h"

#include <stdlib.h>

void load_results(struct results *results, const struct journal *journal)
{
    results->journal = journal;
    for (enum measure_kind kind = 0; kind < MEASURE_KINDS; kind++)
        results->measures[kind] = load_measure(journal, kind);
    results->arms = allocate_array(journal->arm_count, sizeof *results->arms);
    results->arms[0].arm = &journal->arms[0];
    for (size_t i = 1; i < journal->arm_count; i++) {
        struct arm_result *result = &results->arms[i];

        result->arm = &journal->arms[i];
        result->policy = load_arm_policy(journal, result->arm);
        result->findings = map_work_file(journal, result->arm->id, "findings");
        load_activity(&result->activity, journal, result->arm);
    }
}

void free_results(struct results *results)
{
    for (enum measure_kind kind = 0; kind < MEASURE_KINDS; kind++)
        free_measure(&results->measures[kind]);
    for (size_t i = 1; i < results->journal->arm_count; i++) {
        if (results->arms[i].policy)
            policy_free(results->arms[i].policy);
        unmap_file(results->arms[i].findings);
        free_activity(&results->arms[i].activity);
    }
    free(results->arms);
}
