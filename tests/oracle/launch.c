#include "launch.h"

#include "harness/check.h"

/* SplitMix64. */
uint64_t draw_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static unsigned draw_below(uint64_t *state, unsigned limit)
{
    return draw_random(state) % limit;
}

/* The caller truncates the result to `bit_count` bits. */
static uint64_t draw_scalar(uint64_t *state, unsigned bit_count, unsigned extreme_percent)
{
    if (draw_below(state, 100) >= extreme_percent) {
        static const unsigned limits[] = {3, 10, 10, 40, 40, 300};
        uint64_t value = draw_below(state, limits[draw_below(state, COUNT_OF(limits))]);
        return draw_below(state, 10) == 0 ? -value : value;
    }
    uint64_t offset = (uint64_t)draw_below(state, 9) - 4;
    if (draw_below(state, 3) == 0)
        offset *= 50;
    switch (draw_below(state, 5)) {
    case 0:
        return offset;
    case 1:
        return (1ULL << (bit_count - 1)) + offset;
    case 2:
        return (1ULL << (31 + draw_below(state, 2))) + offset;
    case 3:
        return (1ULL << draw_below(state, bit_count)) + offset;
    default:
        return draw_random(state) >> draw_below(state, 64);
    }
}

static unsigned draw_grid_size(uint64_t *state, unsigned small_limit, unsigned maximum,
                               unsigned extreme_percent)
{
    if (draw_below(state, 100) >= extreme_percent)
        return 1 + draw_below(state, small_limit);
    return (maximum >> draw_below(state, 12)) - draw_below(state, 2);
}

static void draw_dimensions(uint64_t *state, unsigned extreme_percent, struct launch *launch)
{
    static const struct dimensions blocks[] = {
        {1, 1, 1},   {2, 1, 1},   {7, 1, 1},   {32, 1, 1},   {32, 1, 1}, {64, 1, 1},
        {100, 1, 1}, {4, 4, 1},   {16, 3, 1},  {1, 6, 1},    {4, 4, 2},  {2, 3, 5},
        {1, 1, 64},  {256, 1, 1}, {32, 32, 1}, {1024, 1, 1},
    };
    unsigned rank = 1 + draw_below(state, 3);

    launch->block = blocks[draw_below(state, COUNT_OF(blocks))];
    launch->grid.x = draw_grid_size(state, 5, INT32_MAX, extreme_percent);
    launch->grid.y = rank < 2 ? 1 : draw_grid_size(state, 3, UINT16_MAX, extreme_percent);
    launch->grid.z = rank < 3 ? 1 : draw_grid_size(state, 2, UINT16_MAX, extreme_percent);
}

static void draw_pointers(uint64_t *state, const uint64_t *centers, struct arguments *arguments)
{
    bool has_aliases = draw_below(state, 5) == 0;
    for (unsigned index = 0; index < POINTER_COUNT; index++) {
        uint64_t center = centers[has_aliases ? draw_below(state, 2) : index];
        arguments->pointers[index] = (int *)(center + 16ULL * draw_below(state, 64));
    }
    arguments->indexes = (const int *)centers[BUFFER_INDEXES];
    arguments->table = (const uint64_t *)centers[BUFFER_TABLE];
    arguments->result = (uint64_t *)centers[BUFFER_RESULT];
    arguments->pointer_low = (unsigned)centers[BUFFER_SPLIT];
    arguments->pointer_high = centers[BUFFER_SPLIT] >> 32;
    arguments->distance = (int64_t)(centers[BUFFER_DISTANT] - (uint64_t)arguments->pointers[0]);

    /* The biased pointer is in its own buffer, in another one, or in none. */
    const int64_t biases[] = {1, -1000, 1LL << 38,
                              (int64_t)(centers[BUFFER_BIASED] - centers[BUFFER_RESULT]) / 4};
    arguments->bias = biases[draw_below(state, COUNT_OF(biases))];
    arguments->biased = (int *)(centers[BUFFER_BIASED] - arguments->bias * sizeof(int));
}

/* Some scalars are near a small multiple of an earlier one or of the thread count, so that guards
 * and loops over large values have both outcomes. */
static void draw_scalars(uint64_t *state, unsigned extreme_percent, struct launch *launch)
{
    static const unsigned bit_counts[] = {32, 32, 32, 32, 32, 64, 64, 16, 8, 8};
    uint64_t values[1 + COUNT_OF(bit_counts)] = {(uint64_t)launch->grid.x * launch->block.x};

    for (unsigned index = 1; index < COUNT_OF(values); index++) {
        values[index] = draw_scalar(state, bit_counts[index - 1], extreme_percent);
        if (draw_below(state, 4) != 0)
            continue;
        values[index] = values[draw_below(state, index)];
        values[index] *= draw_below(state, 2) ? 1 : 1 + draw_below(state, 9);
        values[index] += (uint64_t)draw_below(state, 9) - 4;
    }
    struct arguments *arguments = &launch->arguments;
    arguments->n = (int)values[1];
    arguments->m = (int)values[2];
    arguments->k = (int)values[3];
    arguments->u = values[4];
    arguments->v = values[5];
    arguments->l = (int64_t)values[6];
    arguments->z = values[7];
    arguments->s = (short)values[8];
    arguments->c = values[9];
    arguments->b = (signed char)values[10];
}

struct launch create_launch(uint64_t *random_state, const struct memory_layout *memory,
                            unsigned extreme_percent)
{
    struct launch launch = {.memory = memory};

    draw_dimensions(random_state, extreme_percent / 2, &launch);
    draw_pointers(random_state, memory->centers, &launch.arguments);
    draw_scalars(random_state, extreme_percent, &launch);
    launch.has_extreme_indexes = draw_below(random_state, 100) < extreme_percent;
    return launch;
}

enum buffer find_buffer(const struct memory_layout *memory, uint64_t address)
{
    unsigned buffer = 0;
    while (buffer < BUFFER_COUNT &&
           address - (memory->centers[buffer] - memory->radius) >= 2 * memory->radius)
        buffer++;
    return buffer;
}

uint64_t read_element(const struct launch *launch, uint64_t address)
{
    const uint64_t *centers = launch->memory->centers;
    uint64_t table_index = (address - centers[BUFFER_TABLE]) / sizeof(uint64_t);
    if (table_index < TABLE_POINTER_COUNT)
        return centers[BUFFER_ESCAPED] + 4096 * table_index;
    if (table_index < 2ULL * TABLE_POINTER_COUNT)
        return 4096 * table_index - 40000;

    uint64_t state = address - centers[BUFFER_INDEXES];
    return draw_scalar(&state, 32, launch->has_extreme_indexes ? 50 : 0);
}
