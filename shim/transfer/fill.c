#include "fill.h"

#include "helper_kernels.h"

/* These and struct range match helper_kernels.ptx.in. */
#define BLOCK_THREADS 256
#define BYTES_PER_BLOCK ((size_t)BLOCK_THREADS * 16)
#define MAX_RANGES 8

struct range {
    CUdeviceptr to;
    uint32_t size, pattern;
};

void fill_convert_memset(struct context *context, const struct stream *stream,
                         union node_buffer *buffer)
{
    struct node fill = buffer->node;
    const struct kernel *helper =
        fill.bytes <= MAX_BUFFERED_COPY ? helper_get(context, HELPER_FILL, stream) : nullptr;

    if (!helper)
        return;

    struct range ranges[MAX_RANGES] = {{fill.to, fill.bytes, fill.value}};
    struct launch_config config = {
        {(fill.bytes - 1) / BYTES_PER_BLOCK + 1, 1, 1}, {BLOCK_THREADS, 1, 1}, 0};

    for (unsigned width = fill.value_bytes; width < sizeof ranges->pattern; width *= 2)
        ranges->pattern |= ranges->pattern << 8 * width;
    helper_make_node(buffer, helper, &config, (void *[]){ranges});
}

/* Ranges are filled in any order and may overlap, which is harmless only with one value. */
static bool is_small_zero_fill(const struct node *node)
{
    struct range range;

    memcpy(&range, node->arguments, sizeof range);
    return range.pattern == 0 && node->config.grid[0] <= MAX_MERGED_FILL_BLOCKS;
}

bool fill_merge(struct node *first, const struct node *next)
{
    unsigned *grid = first->config.grid;

    if (next->kind != NODE_HELPER || first->kernel != next->kernel || grid[1] == MAX_RANGES ||
        !is_small_zero_fill(first) || !is_small_zero_fill(next))
        return false;
    memcpy(first->arguments + grid[1]++ * sizeof(struct range), next->arguments,
           sizeof(struct range));
    if (grid[0] < next->config.grid[0])
        grid[0] = next->config.grid[0];
    return true;
}
