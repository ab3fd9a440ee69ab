/* The events that the program has created in a context. */
#ifndef SLIPSTREAM_EVENT_TABLE_H
#define SLIPSTREAM_EVENT_TABLE_H

#include "driver/context.h"

struct event_table {
    void *tree;
};

enum event_kind { EVENT_UNKNOWN, EVENT_TIMED, EVENT_UNTIMED };

void event_add(struct context *context, CUevent event, enum event_kind kind);
void event_remove(struct context *context, CUevent event);
enum event_kind event_get_kind(const struct context *context, CUevent event);
void event_table_clear(struct context *context);

#endif
