#include "counters.h"

#include <string.h>

struct process_counters process_counters;

void counters_add(struct counters *total, const struct counters *part)
{
    uint64_t sums[sizeof *total / sizeof(uint64_t)], terms[COUNT_OF(sums)];

    memcpy(sums, total, sizeof sums);
    memcpy(terms, part, sizeof terms);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        sums[i] += terms[i];
    memcpy(total, sums, sizeof sums);
}
