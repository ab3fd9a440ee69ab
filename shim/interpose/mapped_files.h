/* Shared mappings of regular files. A store to one is output that no hook sees. None of this needs
 * the lock or allocates memory. */
#ifndef SLIPSTREAM_MAPPED_FILES_H
#define SLIPSTREAM_MAPPED_FILES_H

#include <stddef.h>
#include <stdint.h>

/* Returns true if stores to a mapping with these mmap arguments, once it is writable, change a
 * file of the program. `caller` is mmap's return address. */
bool maps_output_file(int flags, int descriptor, uintptr_t caller);

/* Records such a mapping that is not writable yet. Returns false if the table is full. */
bool track_read_only_mapping(uintptr_t start, size_t size);

/* Returns true if the range overlaps a recorded mapping, even one that has been unmapped since. */
bool overlaps_read_only_mapping(uintptr_t start, size_t size);

#endif
