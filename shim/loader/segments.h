/* Which loaded file an address belongs to. */
#ifndef SLIPSTREAM_SEGMENTS_H
#define SLIPSTREAM_SEGMENTS_H

#include <stdint.h>

struct segment {
    uintptr_t start, size;
    const char *path; /* empty for the program itself, and for no file */
};

/* Unlike dladdr, this does not wait for a library's constructor on another thread. */
struct segment segment_find(uintptr_t address);

static inline bool segment_contains(const struct segment *segment, uintptr_t address)
{
    return address - segment->start < segment->size;
}

#endif
