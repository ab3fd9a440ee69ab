#include "hazards.h"

#include <stdatomic.h>

static struct {
    atomic_uint bits;
    _Atomic enum sync_reason sync_reason;
    const char *_Atomic seccomp_reason;
} hazards;

void hazard_set(enum hazard hazard)
{
    if (!hazard_is_set(hazard)) /* other threads read this cache line */
        hazards.bits |= hazard;
}

bool hazard_is_set(enum hazard hazard)
{
    return hazards.bits & hazard;
}

void hazard_keep_waits(enum sync_reason reason)
{
    enum sync_reason expected = REASON_NONE;

    atomic_compare_exchange_strong(&hazards.sync_reason, &expected, reason);
}

enum sync_reason hazard_get_reason(void)
{
    return hazards.sync_reason;
}

bool hazard_set_seccomp_reason(const char *reason)
{
    const char *expected = nullptr;

    return atomic_compare_exchange_strong(&hazards.seccomp_reason, &expected, reason);
}

const char *hazard_get_seccomp_reason(void)
{
    return hazards.seccomp_reason;
}
