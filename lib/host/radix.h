/* A least-significant-digit radix sort. */
#pragma once

#include "core/call.h"

/* Implements radix_sort of struct backend. */
void sl_host_radix_sort(struct call *call, const slip_range *keys, const slip_range *values,
                        bool descending);
