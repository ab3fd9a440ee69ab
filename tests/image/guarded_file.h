#ifndef SLIPSTREAM_TESTS_GUARDED_FILE_H
#define SLIPSTREAM_TESTS_GUARDED_FILE_H

#include <stddef.h>

struct guarded_file {
    unsigned char *data;
    size_t size;
};

/* Reads a file into memory that ends at an inaccessible page, so that a read past its end faults.
 * Appends a NUL if `path` ends in .ptx. Exits on failure. */
struct guarded_file read_guarded_file(const char *path);

#endif
