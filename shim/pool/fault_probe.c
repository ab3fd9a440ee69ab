#include "fault_probe.h"

#include <sys/resource.h>

static long count_page_faults(void)
{
    struct rusage usage = {};

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

/* After a failure, the first block that is recycled again is watched at once. */
void fault_probe_note_recycling(struct fault_probe *probe, uintptr_t start)
{
    if (probe->recycle_count++ % FAULT_PROBE_PERIOD)
        return;
    probe->start = start;
    probe->fault_count = count_page_faults();
}

void fault_probe_note_free(struct fault_probe *probe, uintptr_t start)
{
    probe->free_count++;
    if (start != probe->start)
        return;
    probe->start = 0;
    if (count_page_faults() - probe->fault_count < MIN_HOST_FAULTS) {
        backoff_reset(&probe->backoff);
        return;
    }
    backoff_note_failure(&probe->backoff, HOST_FAULT_BACKOFF, probe->free_count);
    probe->recycle_count = 0;
}
