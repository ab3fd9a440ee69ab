/* Prints the kernels of a module on stdout. */
#ifndef SLIPSTREAM_INSPECT_LISTING_H
#define SLIPSTREAM_INSPECT_LISTING_H

#include "kernel/image/container.h"

struct module_location {
    const char *path;
    size_t number; /* counted from 1 */
};

struct kernel_counts {
    size_t kernel_count;
    size_t summary_count;
    size_t no_ptx_count;
    size_t unlisted_module_count;
};

/* Adds to `counts`. Returns false, with a message on stderr, if `container` is damaged. */
bool print_module(struct module_location location, struct container container,
                  struct kernel_counts *counts);

void print_counts(const struct kernel_counts *counts);

#endif
