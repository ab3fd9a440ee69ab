/* Advice, attachment and prefetches of managed memory, which move nothing here. */
#ifndef SIM_MANAGED_H
#define SIM_MANAGED_H

#include <stdint.h>

/* Returns the cost of a launch's page faults, given one of its arguments. */
uint64_t prefetch_take_fault_cost(const void *address);

#endif
