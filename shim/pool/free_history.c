#include "free_history.h"

#include "base/macros.h"

static struct freed_size *get_slot(struct free_history *history, size_t size)
{
    return &history->sizes[size % COUNT_OF(history->sizes)];
}

struct freed_size *free_history_find(struct free_history *history, size_t size)
{
    struct freed_size *slot = get_slot(history, size);

    return size && slot->size == size ? slot : nullptr;
}

struct freed_size *free_history_add(struct free_history *history, size_t size)
{
    struct freed_size *slot = get_slot(history, size);

    if (slot->size == size)
        slot->is_repeated = true;
    else
        *slot = (struct freed_size){.size = size};
    return slot;
}
