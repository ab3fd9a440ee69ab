#include "run.h"

#include "backend.h"
#include "lifecycle.h"
#include "plan.h"

void sl_run(struct call *call, const struct job *job)
{
    struct plan plan;

    if (!failed(call) && sl_plan(call, job, &plan))
        call->backend->run(call, &plan);
}

static bool may_overflow(const struct job *job)
{
    for (const struct binding *out = job->bindings; out < job->bindings + MAX_BINDINGS; out++)
        if (out->role == WRITE && out->thing &&
            ((const slip_range *)out->thing)->length < out->length)
            return true;
    return false;
}

static void size_outputs(struct job *job, int64_t kept, int64_t rest)
{
    for (struct binding *out = job->bindings; out < job->bindings + MAX_BINDINGS; out++)
        if (out->role == WRITE)
            out->length = out->takes_rest ? rest : kept;
}

static int64_t count_kept(struct call *call, struct job job)
{
    struct result final_result = call->result;
    int64_t kept = 0;

    job.is_dry = true;
    size_outputs(&job, 0, 0);
    sl_run(yield_number(call, &kept), &job);
    call->backend->await_result(call);
    call->result = final_result;
    return kept;
}

void sl_run_compaction(struct call *call, struct job *job)
{
    if (may_overflow(job) && call->backend->may_wait(call)) {
        int64_t kept = count_kept(call, *job);

        size_outputs(job, kept, job->length - kept);
    }
    sl_run(call, job);
}
