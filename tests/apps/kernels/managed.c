/* A module of its own, because any kernel beside a managed variable can reach the host. */
#include "portable.h"

MANAGED_VARIABLE(int, managed_value);

KERNEL(set_managed_value, (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    if (THREAD == 0)
        managed_value = value;
}

KERNEL(fill_beside_managed_value, (int *, out), (int, value), (unsigned, delay_us))
{
    DELAY(delay_us);
    if (THREAD == 0)
        *out = value;
}
