/* CUB's radix sort, loaded at first use from beside this library. */
#pragma once

#include "core/call.h"

/* Implements radix_sort of struct backend. */
void sl_device_radix_sort(struct call *call, const slip_range *keys, const slip_range *values,
                          bool descending);
