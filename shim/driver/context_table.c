#include "context_table.h"

struct context_table context_table;

struct context *context_find(CUcontext handle)
{
    FOR_EACH_CONTEXT (context)
        if (handle && context->handle == handle)
            return context;
    return nullptr;
}

struct context *context_find_and_lock(CUcontext handle)
{
    struct context *context = context_find(handle);

    if (!context)
        return nullptr;
    context_lock(context);
    if (context->handle == handle)
        return context;
    context_unlock(context);
    return nullptr;
}

static void visit_locked(struct context *context, context_visitor *visit, void *argument)
{
    if (!context->handle)
        return;

    struct context_guard guard = context_enter(context);

    visit(context, argument);
    context_leave(guard);
}

void visit_other_contexts(struct context *held, context_filter *filter, context_visitor *visit,
                          void *argument)
{
    FOR_EACH_CONTEXT (context) {
        if (context == held || !context->handle || (filter && !filter(context, argument)))
            continue;
        context_release(held);
        context_lock(context);
        visit_locked(context, visit, argument);
        context_unlock(context);
        context_reacquire(held);
    }
}

void visit_all_contexts(struct context *held, context_visitor *visit, void *argument)
{
    if (held)
        visit_locked(held, visit, argument);
    visit_other_contexts(held, nullptr, visit, argument);
}
