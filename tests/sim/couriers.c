/* These mirror shim/transfer/helper_kernels.ptx.in. */
#include "couriers.h"

#include <string.h>

#define PARAMETER(type, name) {offsetof(type, name), sizeof(((type *)NULL)->name)}

enum { ARRIVED = 0x100, MOST_BYTES = 256, FILL_BYTES = 16, MOST_RANGES = 8 };
enum { SLOT_COUNT = 1024, SLOT_BYTES = 1024, SCATTER_THREADS = 64 };

struct post_arguments {
    uint16_t *mailbox;
    const uint8_t *from;
};

struct store_arguments {
    uint8_t *to;
    uint8_t bytes[MOST_BYTES];
};

struct fill_arguments {
    struct range {
        uint8_t *to;
        uint32_t size, pattern;
    } ranges[MOST_RANGES];
};

struct scatter_arguments {
    struct upload_slots {
        uint8_t bytes[SLOT_COUNT][SLOT_BYTES];
        struct slot_header {
            uint8_t *to;
            uint64_t size;
        } headers[SLOT_COUNT];
    } *slots;
    uint32_t first_slot;
};

static void post(struct sim_thread *thread, const void *bytes)
{
    const struct post_arguments *arguments = bytes;
    __atomic_store_n(&arguments->mailbox[thread->index], arguments->from[thread->index] | ARRIVED,
                     __ATOMIC_RELEASE);
}

static void store(struct sim_thread *thread, const void *bytes)
{
    const struct store_arguments *arguments = bytes;
    arguments->to[thread->index] = arguments->bytes[thread->index];
}

/* The last row goes first, as it may on a GPU. */
static void fill(struct sim_thread *thread, const void *bytes)
{
    const struct fill_arguments *arguments = bytes;
    unsigned width = thread->count / thread->rows;
    const struct range *range = &arguments->ranges[thread->rows - 1 - thread->index / width];
    uint32_t first = thread->index % width * FILL_BYTES;

    for (uint32_t at = first; at < first + FILL_BYTES && at < range->size; at++)
        range->to[at] = range->pattern >> at % 4 * 8;
}

/* The last block goes first, as it may on a GPU. One thread does the work of its block. */
static void scatter(struct sim_thread *thread, const void *bytes)
{
    if (thread->index % SCATTER_THREADS)
        return;

    const struct scatter_arguments *arguments = bytes;
    unsigned block = (thread->count - 1 - thread->index) / SCATTER_THREADS;
    unsigned slot = (arguments->first_slot + block) % SLOT_COUNT;
    struct slot_header *header = &arguments->slots->headers[slot];
    uint64_t size = __atomic_load_n(&header->size, __ATOMIC_ACQUIRE);

    memcpy(header->to, arguments->slots->bytes[slot], size);
    __atomic_store_n(&header->size, 0, __ATOMIC_RELEASE);
}

static struct sim_kernel scatter_kernel = {
    .name = "slipstream_scatter",
    .run = scatter,
    .awaits = true,
    .parameters = {{offsetof(struct scatter_arguments, slots), sizeof(void *)},
                   PARAMETER(struct scatter_arguments, first_slot)},
};

static struct sim_kernel fill_kernel = {
    .name = "slipstream_fill",
    .run = fill,
    .awaits = true,
    .parameters = {PARAMETER(struct fill_arguments, ranges)},
    .next = &scatter_kernel,
};

static struct sim_kernel store_kernel = {
    .name = "slipstream_store",
    .run = store,
    .awaits = true,
    .parameters = {PARAMETER(struct store_arguments, to), PARAMETER(struct store_arguments, bytes)},
    .next = &fill_kernel,
};

static struct sim_kernel post_kernel = {
    .name = "slipstream_post",
    .run = post,
    .awaits = true,
    .parameters = {PARAMETER(struct post_arguments, mailbox),
                   PARAMETER(struct post_arguments, from)},
    .next = &store_kernel,
};

const struct sim_image *couriers_in_place_of(const void *fatbin, size_t size)
{
    static const struct sim_image couriers = {.magic = SIM_IMAGE_MAGIC, .kernels = &post_kernel};

    return memmem(fatbin, size, post_kernel.name, strlen(post_kernel.name)) ? &couriers : NULL;
}
