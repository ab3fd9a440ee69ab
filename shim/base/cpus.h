/* How many CPUs the process was given. */
#ifndef SLIPSTREAM_CPUS_H
#define SLIPSTREAM_CPUS_H

/* The lesser of the thread's affinity and the quotas of its control groups. */
unsigned count_available_cpus(void);

#endif
