#include "drain.h"

#include "driver/context_table.h"
#include "graph/branches.h"
#include "pool/pool.h"
#include "sync/deferred.h"
#include "transfer/helper_kernels.h"
#include "transfer/pipeline.h"
#include "transfer/redirect.h"

static void visit_to_drain(struct context *context, void *)
{
    drain_context(context);
    deferred_publish(context);
}

static bool has_pending_work(const struct context *context, const void *)
{
    return context->has_pending_work;
}

void drain_all_contexts(struct context *held)
{
    if (held)
        drain_context(held);
    visit_other_contexts(held, has_pending_work, visit_to_drain, nullptr);
}

bool any_context_holds_work_or_memory(void)
{
    FOR_EACH_CONTEXT (context)
        if (pool_get_bytes(context) || context->has_pending_work)
            return true;
    return count_live_padding_bytes();
}

void quiesce_context(struct context *context)
{
    pipeline_wait_for_copy(context, nullptr);
    drain_context(context);
    redirect_drain(context);
    read_ahead_end_run(&context->helpers->read_ahead);
    deferred_check_result(context, branches_drain(context));
    deferred_publish(context);
}

static void visit_to_quiesce(struct context *context, void *)
{
    quiesce_context(context);
}

void quiesce_all_contexts(struct context *held)
{
    visit_all_contexts(held, visit_to_quiesce, nullptr);
}

/* `neighbor`, unless NULL, selects the contexts on its device. */
static bool has_deferred_waits(const struct context *context, const void *neighbor)
{
    return context->has_deferred_waits &&
           (!neighbor || context->device == ((const struct context *)neighbor)->device);
}

void drain_observable_waits(struct context *held)
{
    if (held)
        drain_context(held);
    if (count_contexts_with_deferred_waits())
        visit_other_contexts(held, has_deferred_waits, visit_to_drain, nullptr);
}

static void visit_to_observe(struct context *context, void *)
{
    deferred_note_observer(context);
    visit_to_drain(context, nullptr);
}

void drain_device_neighbors(struct context *context)
{
    if (context->shares_device &&
        count_contexts_with_deferred_waits() > context->has_deferred_waits)
        visit_other_contexts(context, has_deferred_waits, visit_to_observe, context);
}

static void visit_to_evict(struct context *context, void *)
{
    pool_evict_all_if_idle(context);
}

void evict_idle_pools(struct context *held)
{
    visit_all_contexts(held, visit_to_evict, nullptr);
}

void disable_and_drain(struct context *held, const char *reason)
{
    evict_idle_pools(held);
    process_disable(reason);
    quiesce_all_contexts(held);
}

void disable_drain_and_log(struct context *held, const char *reason)
{
    process_log_disabling(reason);
    disable_and_drain(held, reason);
}
