#include "shape.h"

enum { THREADS = 256, MAX_THREADS = 1024, VECTOR_SIZE = 16 };

/* A short job is over soonest in small tiles, on many multiprocessors. */
#define LONGEST_SHORT ((int64_t)1 << 18)

/* As long as all the tiles of a merge run at once, their searches overlap. */
enum { MAX_SELF_SPLIT = 512 };

/* What one element of a job moves. */
struct traffic {
    int loaded;        /* bytes that stay in registers */
    int widest;        /* the largest streamed type */
    bool is_vectored;  /* every streamed range in memory is an aligned array */
    bool is_scattered; /* something is written an element at a time */
};

static struct traffic traffic_of(const struct plan *plan)
{
    struct traffic traffic = {.widest = 1, .is_vectored = true};

    for (int k = 0; k < plan->node_count; k++) {
        const struct node *node = &plan->nodes[k];

        if (node->kind != NODE_BINDING || !is_range_role(node->role))
            continue;
        traffic.is_scattered |= node->role == WRITE;
        if (!is_streamed(node->role))
            continue;

        const struct node *range = node - 2;
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a binding follows its two operands */
        int size = range->type->size;

        if (node->role != STREAM_OUT)
            traffic.loaded += size < 4 ? 4 : size;
        if (size > traffic.widest)
            traffic.widest = size;
        if (range->kind == NODE_STRIDED || (range->kind == NODE_ARRAY && !range->is_aligned))
            traffic.is_vectored = false;
    }
    return traffic;
}

static int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

static int vector_width(struct traffic traffic, int most)
{
    int width = 1;

    while (width < most && 2 * width * traffic.widest <= VECTOR_SIZE)
        width *= 2;
    return width;
}

/* As many rows as keep about this many bytes in each thread. */
static struct shape holding(int bytes, int element_size, int width)
{
    int rows = bytes / (element_size < 4 ? 4 : element_size) / width;

    return (struct shape){THREADS, clamp(rows, 1, 32), .width = width};
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static struct shape map_shape(const struct job *job, struct traffic traffic, bool is_short)
{
    if (job->is_slow || job->code.finish)
        return (struct shape){job->code.finish ? 32 : THREADS, 1, .width = 1};

    int width = traffic.is_vectored && !traffic.is_scattered ? vector_width(traffic, 16) : 1;
    struct shape shape = holding(width > 1  ? VECTOR_SIZE
                                 : is_short ? 8
                                            : 32,
                                 traffic.widest, width);

    shape.threads = is_short ? THREADS / 2 : THREADS;
    return shape;
}

/* A sum of scalars that one large block can hold needs no word between blocks. */
static struct shape reduce_shape(const struct job *job, struct traffic traffic, bool is_short)
{
    int held = larger(traffic.loaded, summed_size(job)), width = vector_width(traffic, 16);
    struct shape shape = holding(is_short ? 32 : 64, held, width), alone = holding(64, held, width);

    alone.threads = MAX_THREADS;
    if (summed_size(job) <= 8 && job->length > tile_of(shape) && job->length <= tile_of(alone))
        return alone;
    return shape;
}

/* Odd, so that threads' stretches of shared memory start in different banks. */
struct shape sl_merge_shape(const slip_type *key)
{
    if (key->size > 128)
        return (struct shape){THREADS / 2, 1, .width = 1};
    return (struct shape){THREADS, clamp(96 / key->size - 1, 0, 14) | 1, .width = 1};
}

static struct shape merge_shape(const struct job *job)
{
    const slip_range *left = job->bindings[0].thing;
    struct shape shape = sl_merge_shape(&left->type);

    shape.splits_first = job->primitive == MERGE && job->length > MAX_SELF_SPLIT * tile_of(shape);
    return shape;
}

/* The order of a reduction or a scan follows from its shape, so those ignore alignment. */
struct shape sl_shape(const struct plan *plan)
{
    const struct job *job = plan->job;
    struct traffic traffic = traffic_of(plan);
    bool is_short = job->length <= LONGEST_SHORT;
    int held = larger(traffic.loaded, summed_size(job) + 4 * job->sum.indexes);

    switch (job->primitive) {
    case MAP:
        return map_shape(job, traffic, is_short);
    case REDUCE:
        return reduce_shape(job, traffic, is_short);
    case SCAN:
        return holding(is_short ? 32 : 128, held, vector_width(traffic, 4));
    case SELECT:
        return holding(is_short || job->is_slow ? 16 : 128, held, 1);
    default:
        return merge_shape(job);
    }
}
