#include "backend.h"

#include "compiler.h"
#include "cuda/memory.h"
#include "pool.h"
#include "radix.h"

#include <sched.h>
#include <stdlib.h>

enum { SORT_TILE_LENGTH = 8 };

/* A host policy has no stream, so that member holds the negated thread count. No stream's handle is
 * such a number, and slip_exec keeps its layout. */
slip_exec slip_host_parallel(int thread_count)
{
    cpu_set_t cpus;

    if (thread_count < 1)
        thread_count =
            sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : MAX_THREADS;
    return (slip_exec){
        .stream = (void *)-(intptr_t)(thread_count < MAX_THREADS ? thread_count : MAX_THREADS)};
}

static void open_call(struct call *call)
{
    uintptr_t thread_count = -(uintptr_t)call->exec.stream;

    call->is_parallel = thread_count >= 1 && thread_count <= MAX_THREADS;
    call->thread_count = call->is_parallel ? (int)thread_count : 1;
    if (call->is_parallel)
        call->exec.stream = nullptr; /* which an allocator receives */
}

/* Host calls are synchronous, so they have nothing to wait for. */
static void do_nothing(struct call *)
{
}

static bool may_wait(struct call *)
{
    return true;
}

static bool check_reach(struct call *call, const char *name, const void *address)
{
    return !sl_is_device_memory(address) ||
           sl_fail(call, SLIP_UNREACHABLE,
                   "%s (%p) is device memory, which the host back end cannot reach", name, address);
}

static void route_result(struct call *call)
{
    check_reach(call, "the result", call->result.address);
}

static void allocate(struct call *, struct temporary *temporary)
{
    temporary->memory = malloc(temporary->size);
}

static void release(struct call *, const struct temporary *temporary)
{
    free(temporary->memory);
}

typedef void kernel_entry(const struct arguments *arguments, int thread_count,
                          typeof(sl_run_tasks) *run_tasks);

/* In place, a task would overwrite another's input. A set operation has no parallel form. */
static bool can_divide(const struct job *job)
{
    return !job->in_place && !(job->merge & MERGE_PAIRS);
}

static void run_plan(struct call *call, struct plan *plan)
{
    struct compiler compiler = sl_host_compiler();

    plan->shape = (struct shape){.threads = 1,
                                 .rows = SORT_TILE_LENGTH,
                                 .width = 1,
                                 .is_parallel = call->is_parallel && can_divide(plan->job)};

    const struct kernel *kernel = sl_kernel(call, plan, &compiler);

    if (kernel)
        ((kernel_entry *)kernel->entry)(&plan->arguments, call->thread_count, sl_run_tasks);
}

static int64_t get_sort_tile_length(const slip_type *)
{
    return SORT_TILE_LENGTH;
}

const struct backend sl_host_backend = {
    .open = open_call,
    .close = do_nothing,
    .may_wait = may_wait,
    .route_result = route_result,
    .await_result = do_nothing,
    .check_reach = check_reach,
    .allocate = allocate,
    .release = release,
    .run = run_plan,
    .get_sort_tile_length = get_sort_tile_length,
    .radix_break_even = 32,
    .radix_sort = sl_host_radix_sort,
};
