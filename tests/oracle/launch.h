/* Random launches of generated kernels, and the memory that they see. */
#ifndef ORACLE_LAUNCH_H
#define ORACLE_LAUNCH_H

#include "arguments.h"

#include <stddef.h>

/* The buffers of `pointers` come first. */
enum buffer {
    BUFFER_INDEXES = POINTER_COUNT,
    BUFFER_TABLE,
    BUFFER_RESULT,
    BUFFER_BIASED,
    BUFFER_SPLIT,
    BUFFER_DISTANT,
    BUFFER_ESCAPED, /* only the table points into it */
    BUFFER_COUNT,
};

/* Each buffer extends for `radius` bytes to both sides of its center, to which arguments point. */
struct memory_layout {
    uint64_t centers[BUFFER_COUNT];
    uint64_t radius;
};

struct dimensions {
    unsigned x, y, z;
};

struct launch {
    struct dimensions grid, block;
    struct arguments arguments;
    const struct memory_layout *memory;
    bool has_extreme_indexes; /* in BUFFER_INDEXES */
};

/* Advances `*state`, and returns 64 random bits. */
uint64_t draw_random(uint64_t *state);

/* `extreme_percent` is the chance that a scalar or a dimension is near a limit of its type. */
struct launch create_launch(uint64_t *random_state, const struct memory_layout *memory,
                            unsigned extreme_percent);

/* Returns BUFFER_COUNT if no buffer contains `address`. */
enum buffer find_buffer(const struct memory_layout *memory, uint64_t address);

/* Returns the contents of an element of BUFFER_INDEXES or BUFFER_TABLE, or else any value. */
uint64_t read_element(const struct launch *launch, uint64_t address);

static inline uint64_t get_volume(struct dimensions dimensions)
{
    return (uint64_t)dimensions.x * dimensions.y * dimensions.z;
}

#endif
