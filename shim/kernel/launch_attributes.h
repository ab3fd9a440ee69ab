/* The launch attributes that a graph node can carry. */
#ifndef SLIPSTREAM_LAUNCH_ATTRIBUTES_H
#define SLIPSTREAM_LAUNCH_ATTRIBUTES_H

#include <cuda.h>
#include <stdint.h>

#define MAX_LAUNCH_ATTRIBUTES 3

/* All zero stands for none. There is no padding. */
struct launch_attributes {
    uint8_t cluster[3];
    uint8_t scheduling_policy : 7;
    uint8_t is_cooperative : 1;
};

static inline bool launch_attributes_are_empty(struct launch_attributes attributes)
{
    return !attributes.cluster[0] && !attributes.scheduling_policy && !attributes.is_cooperative;
}

/* Returns false if `attributes` cannot represent the list. */
bool launch_attributes_parse(const CUlaunchAttribute *list, unsigned count,
                             struct launch_attributes *attributes);

/* The reverse. Returns the number of entries. */
unsigned launch_attributes_format(struct launch_attributes attributes,
                                  CUlaunchAttribute list[MAX_LAUNCH_ATTRIBUTES]);

#endif
