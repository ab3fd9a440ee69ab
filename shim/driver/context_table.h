/* All context records. Reading the table needs no lock; runtime/contexts.c changes it. */
#ifndef SLIPSTREAM_CONTEXT_TABLE_H
#define SLIPSTREAM_CONTEXT_TABLE_H

#include "base/tuning.h"
#include "context.h"

struct context_table {
    atomic_uint record_count; /* never falls */
    atomic_uint live_count;
    struct context *records[MAX_CONTEXTS];
};

extern struct context_table context_table;

/* Visits every record, including the unused ones. */
#define FOR_EACH_CONTEXT(name)                                                                     \
    for (struct context *const *slot_ = context_table.records, *name; /* NOLINT */                 \
         slot_ < context_table.records + context_table.record_count && ((name) = *slot_); slot_++)

static inline bool has_several_contexts(void)
{
    return context_table.live_count > 1;
}

static inline bool any_context_has_pending_work(void)
{
    FOR_EACH_CONTEXT (context)
        if (context->has_pending_work)
            return true;
    return false;
}

/* Returns the record for `handle`, unlocked, or NULL. */
struct context *context_find(CUcontext handle);

/* The same, but locked. */
struct context *context_find_and_lock(CUcontext handle);

typedef bool context_filter(const struct context *context, const void *argument);
typedef void context_visitor(struct context *context, void *argument);

/* Calls `visit` for each live context but `held` that `filter` accepts, with that context locked
 * and current. `filter` runs without the lock, and may be NULL. `held` is the context whose lock
 * the caller has, or NULL. That lock is released during each visit. */
void visit_other_contexts(struct context *held, context_filter *filter, context_visitor *visit,
                          void *argument);

/* The same with no filter, and for `held` first. */
void visit_all_contexts(struct context *held, context_visitor *visit, void *argument);

#endif
