/* One program from start to end, on the calling thread and its helper. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "world.h"

enum { REST_US = 2100 };

struct helper {
    struct world *worlds;
    const struct loop *loop; /* to run next; NULL to end */
    bool is_running;
    pthread_t thread;
    sem_t start, done;
};

static struct world *select_world(struct world *worlds, unsigned index)
{
    struct world *world = &worlds[index % options.context_count];

    if (options.context_count > 1)
        CHECK(cuCtxSetCurrent(world->context));
    return world;
}

static void set_on_helper(struct world *worlds, bool on_helper)
{
    for (unsigned i = 0; i < options.context_count; i++)
        worlds[i].on_helper = on_helper;
}

static void run_loop(struct world *worlds, const struct loop *loop)
{
    if (loop->rests)
        usleep(REST_US);
    set_on_helper(worlds, loop->on_helper);
    for (unsigned i = 0; i < loop->repeats; i++) {
        struct world *world = select_world(worlds, loop->context_index + (loop->rotates ? i : 0));

        for (const struct step *step = loop->steps; step < loop->steps + loop->step_count; step++) {
            perform(world, step);
            if (loop->waits_always && step->action == ACTION_launch)
                wait_for(world, place_for(world, step->place));
        }
    }
    set_on_helper(worlds, false);
}

static void *help(void *data)
{
    struct helper *helper = data;

    CHECK(cuCtxSetCurrent(helper->worlds->context));
    while (sem_wait(&helper->start) == 0 && helper->loop) {
        run_loop(helper->worlds, helper->loop);
        CHECK(sem_post(&helper->done));
    }
    return NULL;
}

static void hand_over(struct helper *helper, const struct loop *loop)
{
    if (!helper->is_running)
        CHECK(pthread_create(&helper->thread, NULL, help, helper));
    helper->is_running = true;
    helper->loop = loop;
    CHECK(sem_post(&helper->start));
    CHECK(loop ? sem_wait(&helper->done) : pthread_join(helper->thread, NULL));
}

static void end_helper(struct helper *helper)
{
    if (helper->is_running)
        hand_over(helper, NULL);
    helper->is_running = false;
    for (unsigned i = 0; i < options.context_count; i++) {
        helper->worlds[i].helper_must_end = false;
        order_forget(&helper->worlds[i].order, PLACE_own_of_helper);
    }
}

static bool must_end_helper(const struct world *worlds)
{
    for (unsigned i = 0; i < options.context_count; i++)
        if (worlds[i].helper_must_end)
            return true;
    return false;
}

static void check_buffers(struct world *world)
{
    for (int i = NAMED_BUFFERS; i-- > 0;)
        perform(world, &(struct step){ACTION_check, PLACE_non_blocking_1, .from = i});
}

static void run_loops(struct world *worlds)
{
    const struct program *program = worlds->program;
    struct helper helper = {.worlds = worlds};

    CHECK(sem_init(&helper.start, 0, 0));
    CHECK(sem_init(&helper.done, 0, 0));
    for (int i = 0; i < program->loop_count; i++) {
        if (program->loops[i].on_helper)
            hand_over(&helper, &program->loops[i]);
        else
            run_loop(worlds, &program->loops[i]);
        if (must_end_helper(worlds))
            end_helper(&helper);
    }
    for (unsigned i = 0; i < options.context_count; i++)
        check_buffers(select_world(worlds, i));
    if (helper.is_running) {
        end_helper(&helper);
        usleep(REST_US); /* for the next program's sake */
    }
}

/* With kernels of its own, a program starts free of what Slipstream has learnt from others. */
static void open_world(struct world *world)
{
    static const char *const names[KERNELS] = {"stir_in",      "stir_inverse", "stir_boxed",
                                               "stir_through", "stir_biased",  "stir_scattered"};

    world->module = gpu_load(&stirring_image);
    for (int i = 0; i < KERNELS; i++)
        world->kernels[i] = gpu_function(world->module, names[i]);
    CHECK(cuMemAlloc((CUdeviceptr *)&world->table, (BUFFERS + 1) * sizeof *world->table));
    CHECK(cuMemsetD32(address_of(world->table + BUFFERS), 0, 1));
    CHECK(cuStreamSynchronize(CU_STREAM_LEGACY));
    if (world->program->is_witnessed)
        CHECK(cuMemAllocHost((void **)&world->witnesses, BUFFERS * sizeof *world->witnesses));
    for (int i = 0; i < NAMED_BUFFERS; i++)
        buffer_allocate(world, i, world->program->memories[i], world->program->seed >> i);
    buffer_allocate(world, INBOX, MEMORY_pageable, 0);
    buffer_allocate(world, SPARE, MEMORY_device, 0);
}

static void close_world(struct world *world)
{
    for (int i = 0; i < BUFFERS; i++)
        buffer_free(world, i, REMEDY_stream_wait);
    streams_close(world);
    host_calls_release(world);
    CHECK(cuMemFree(address_of(world->table)));
    if (world->witnesses)
        CHECK(cuMemFreeHost(world->witnesses));
    CHECK(cuModuleUnload(world->module));
}

uint64_t run_program(const struct program *program, const CUcontext *contexts)
{
    struct world worlds[MAX_CONTEXTS];
    uint64_t digest = 0;

    EXPECT(options.context_count >= 1 && options.context_count <= MAX_CONTEXTS);
    for (unsigned i = 0; i < options.context_count; i++) {
        /* Different operands give each context's buffers different values. */
        worlds[i] = (struct world){.program = program,
                                   .all_worlds = worlds,
                                   .context = contexts[i],
                                   .operand = i << 20,
                                   .digest = program->seed};
        open_world(select_world(worlds, i));
    }
    run_loops(worlds);
    for (unsigned i = 0; i < options.context_count; i++) {
        close_world(select_world(worlds, i));
        digest += worlds[i].digest;
    }
    return digest;
}
