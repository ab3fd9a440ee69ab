#include "read_ahead.h"

#include "driver/context_table.h"
#include "memory/allocation_map.h"

static size_t get_size(struct byte_range range)
{
    return range.end - range.start;
}

static bool range_contains(struct byte_range outer, struct byte_range inner)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

static bool are_near(struct byte_range first, struct byte_range second)
{
    return first.start <= second.end + MAX_READ_GAP && second.start <= first.end + MAX_READ_GAP;
}

static struct read_list make_list(struct byte_range range)
{
    return (struct read_list){.count = 1, .total_bytes = get_size(range), .ranges = {range}};
}

/* Merges `range` with one that is near it. Leaves it out if the list is full. */
static void add_read(struct read_list *list, struct byte_range range)
{
    size_t index = 0, total_bytes = list->total_bytes;

    while (index < list->count && !are_near(list->ranges[index], range))
        index++;
    if (index < list->count) {
        struct byte_range near = list->ranges[index];

        range.start = near.start < range.start ? near.start : range.start;
        range.end = near.end > range.end ? near.end : range.end;
        total_bytes -= get_size(near);
    }
    total_bytes += get_size(range);
    if (index == MAX_READ_AHEAD_RANGES || total_bytes > MAX_POSTED_BYTES)
        return;
    list->ranges[index] = range;
    list->total_bytes = total_bytes;
    list->count += index == list->count;
}

void read_ahead_end_run(struct read_ahead *state)
{
    if (!state->run)
        return;
    state->run->has_repeated = !memcmp(&state->run->reads, &state->reads, sizeof state->reads);
    state->run->reads = state->reads;
    state->run = nullptr;
}

static bool is_run_open(const struct read_ahead *state, const struct context *context)
{
    return state->run && state->sequence == get_last_sequence(context) &&
           state->allocation_generation == allocation_map_get_generation();
}

static void consume(struct read_ahead *state, size_t offset, void *to, struct byte_range range)
{
    memcpy(to, state->bytes + offset, get_size(range));
    memset(state->is_consumed + offset, true, get_size(range));
    add_read(&state->reads, range);
    state->last_read = range;
}

/* A program that reads the same bytes again may be polling them. */
bool read_ahead_serve(struct read_ahead *state, const struct context *context, void *to,
                      struct byte_range range)
{
    const struct byte_range *fetched = state->fetched.ranges, *end = fetched + state->fetched.count;
    size_t offset = 0;

    for (; fetched < end && !range_contains(*fetched, range); fetched++)
        offset += get_size(*fetched);
    if (fetched == end || !is_run_open(state, context))
        return false;
    offset += range.start - fetched->start;
    if (memchr(state->is_consumed + offset, true, get_size(range)))
        return false;
    consume(state, offset, to, range);
    return true;
}

/* The program has not asked for these bytes, so a fault would be ours. */
static bool may_fetch(const struct read_list *list)
{
    for (const struct byte_range *range = list->ranges; range < list->ranges + list->count;
         range++) {
        struct allocation allocation = allocation_find(range->start);

        if (!allocation_is_device_block(&allocation) || allocation.is_cached ||
            allocation.is_shared ||
            !allocation_contains(&allocation, range->start, get_size(*range)))
            return false;
    }
    return true;
}

static struct byte_range find_window(struct byte_range range)
{
    struct allocation allocation = allocation_find(range.start);
    uintptr_t start = range.start - (range.start - allocation.start) % (MAX_POSTED_BYTES / 2);
    size_t remaining_bytes = allocation.start + allocation.size - start;

    return (struct byte_range){
        start, start + (remaining_bytes < MAX_POSTED_BYTES ? remaining_bytes : MAX_POSTED_BYTES)};
}

/* The kernel tells apart the call sites that read the same address. */
static void begin_run(struct read_ahead *state, const struct context *context,
                      const struct stream *stream, struct byte_range range)
{
    uint64_t key = (range.start ^ (uintptr_t)stream->last_kernel) * 0x9e3779b97f4a7c15;

    read_ahead_end_run(state);
    state->run = &state->histories[key >> (64 - RUN_HISTORY_BITS)];
    state->sequence = get_last_sequence(context);
    state->allocation_generation = allocation_map_get_generation();
    state->reads = (struct read_list){};
}

struct read_list read_ahead_plan(struct read_ahead *state, const struct context *context,
                                 const struct stream *stream, struct byte_range range)
{
    struct read_list list = {};

    state->fetched.count = 0;
    if (!process.settings.gather || has_several_contexts())
        return make_list(range);
    if (!is_run_open(state, context)) {
        begin_run(state, context, stream, range);
        if (state->run->has_repeated && state->run->reads.total_bytes > get_size(range))
            list = state->run->reads;
    } else if (are_near(state->last_read, range) && state->last_read.start != range.start) {
        list = make_list(find_window(range));
    }
    return range_contains(list.ranges[0], range) && may_fetch(&list) ? list : make_list(range);
}

void read_ahead_complete(struct read_ahead *state, const struct read_list *fetched, void *to,
                         struct byte_range range)
{
    state->fetched = *fetched;
    memset(state->is_consumed, false, fetched->total_bytes);
    consume(state, range.start - fetched->ranges[0].start, to, range);
}
