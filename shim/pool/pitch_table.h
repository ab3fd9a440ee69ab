/* The pitches that the driver has lately chosen. It does not document its rule, so a pitch is known
 * only for exactly the same arguments. */
#ifndef SLIPSTREAM_PITCH_TABLE_H
#define SLIPSTREAM_PITCH_TABLE_H

#include "base/tuning.h"

/* The arguments of cuMemAllocPitch. */
struct pitched_request {
    size_t width, height;
    unsigned element_size;
};

/* All zero is the initial state. */
struct pitch_table {
    struct known_pitch {
        struct pitched_request request;
        size_t pitch;
    } entries[MAX_KNOWN_PITCHES]; /* a ring */
    unsigned added_count;
};

/* Returns 0 if the pitch is not known. */
size_t pitch_table_find(const struct pitch_table *table, struct pitched_request request);
void pitch_table_add(struct pitch_table *table, struct pitched_request request, size_t pitch);

#endif
