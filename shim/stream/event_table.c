#include "event_table.h"

#include "base/tree.h"

struct event_record {
    CUevent event;
    enum event_kind kind;
};

void event_add(struct context *context, CUevent event, enum event_kind kind)
{
    struct event_record *record = malloc(sizeof *record);

    event_remove(context, event);
    if (!record)
        return;
    *record = (struct event_record){event, kind};
    if (!tree_add(&context->events->tree, record))
        free(record);
}

void event_remove(struct context *context, CUevent event)
{
    struct event_record *record = tree_find(&context->events->tree, event);

    assert_locked(context);
    tree_remove(&context->events->tree, event);
    free(record);
}

enum event_kind event_get_kind(const struct context *context, CUevent event)
{
    const struct event_record *record = tree_find(&context->events->tree, event);

    assert_locked(context);
    return record ? record->kind : EVENT_UNKNOWN;
}

void event_table_clear(struct context *context)
{
    tree_clear(&context->events->tree, free);
}
