#include "launch.h"

#include "compiler.h"
#include "context.h"
#include "core/temporary.h"
#include "driver.h"
#include "shape.h"
#include "slots.h"
#include "workspace.h"

static bool launch(struct call *call, struct plan *plan, void *function, int64_t blocks)
{
    void *parameters[] = {&plan->arguments};

    if (blocks > INT32_MAX)
        return sl_fail(call, SLIP_BAD_ARGUMENT, "the range is too long for one launch");
    return DRIVER(call, cuLaunchKernel, function, blocks, 1, 1, plan->shape.threads, 1, 1, 0,
                  call->exec.stream, parameters, NULL);
}

static int64_t units_in(int64_t length, int64_t unit)
{
    return length / unit + (length % unit != 0);
}

static bool blocks_talk(const struct job *job)
{
    return job->primitive == REDUCE || job->primitive == SCAN || job->primitive == SELECT ||
           (job->merge & MERGE_PAIRS);
}

/* A cell for each block and two for each 32, with 8 bytes for each 4 of a sum, in whole lines. */
static bool provide_cells(struct call *call, struct plan *plan, int64_t blocks)
{
    int indexes = plan->job->sum.indexes;
    size_t largest_sum =
        round_up(summed_size(plan->job) + sizeof(int64_t) * (indexes ? indexes : 1), 64);
    size_t size = (blocks + blocks / 16 + 4) * 2 * largest_sum;

    plan->arguments.cells = sl_cells(call, size, &plan->arguments.cell_tag);
    return plan->arguments.cells;
}

static bool split(struct call *call, struct plan *plan, const struct kernel *kernel, int64_t tiles)
{
    size_t size = tiles * 2 * sizeof(int64_t);

    if (call->splits.size < size)
        call->splits = (struct temporary){sl_temporary(call, size), .size = size};
    plan->arguments.splits = call->splits.memory;
    return !failed(call) &&
           launch(call, plan, kernel->split_entry, units_in(tiles, plan->shape.threads));
}

static int64_t blocks_for(const struct plan *plan, const struct kernel *kernel)
{
    const struct job *job = plan->job;
    int64_t tiles = units_in(job->length, tile_of(plan->shape));

    if (job->primitive == REDUCE && tiles > kernel->resident_blocks)
        return kernel->resident_blocks;
    return tiles == 0 && job->code.finish ? 1 : tiles;
}

static bool writes_ranges(const struct job *job)
{
    for (int i = 0; i < MAX_BINDINGS; i++)
        if (job->bindings[i].thing && is_written(job->bindings[i].role))
            return true;
    return false;
}

void sl_device_run(struct call *call, struct plan *plan)
{
    const struct job *job = plan->job;
    struct compiler compiler = sl_device_compiler(call);
    bool posts = job->code.finish && call->result.slot;

    plan->shape = sl_shape(plan);

    const struct kernel *kernel = sl_kernel(call, plan, &compiler);
    int64_t blocks = kernel ? blocks_for(plan, kernel) : 0;

    if (posts) {
        plan->arguments.result = call->result.slot->words;
        plan->arguments.result_tag = POSTED_TAG;
    }
    if (blocks == 0 || (blocks > 1 && blocks_talk(job) && !provide_cells(call, plan, blocks)) ||
        (plan->shape.splits_first && !split(call, plan, kernel, blocks)) ||
        !launch(call, plan, kernel->entry, blocks))
        return;
    call->awaits_post |= posts;
    call->has_queued_writes |= !posts || writes_ranges(job);
}
