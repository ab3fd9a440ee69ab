/* Programs from seeds. Most are plain enough for Slipstream to speed up: long loops on one stream
 * bring it into its fast states, and short loops of anything at all then try to catch it there. */
#include <stdlib.h>

#include "program.h"

enum { SHORT_REPEATS = 4, LONG_REPEATS = 60, LONGEST_REPEATS = 300, BRANCHING_REPEATS = 400 };

/* The first three kernels, by a launch's form, have footprints. */
enum { DEVICE_BUFFERS = 4, KERNEL_FORMS = 6 };

struct dice {
    unsigned short state[3];
};

static unsigned below(struct dice *dice, unsigned limit)
{
    return (unsigned)(nrand48(dice->state) >> 4) % limit;
}

static bool one_in(struct dice *dice, unsigned odds)
{
    return below(dice, odds) == 0;
}

static enum place any_place(struct dice *dice)
{
    return below(dice, options.standing_down ? PLACE_own_of_helper : PLACE_second_device);
}

/* A capture forbids much to other threads, so programs that run side by side make none. */
static enum action any_action(struct dice *dice)
{
    enum action action = below(dice, options.standing_down ? ACTION_share + 1 : ACTION_share);

    return action == ACTION_capture && options.threads > 1 ? ACTION_launch : action;
}

static struct step make_step(struct dice *dice, bool is_long, enum place usual)
{
    struct step step = {.action = ACTION_launch, .place = usual, .remedy = REMEDY_stream_wait};

    if (!one_in(dice, is_long ? 2 : 4))
        step.action = is_long || one_in(dice, 2) ? below(dice, ACTION_overwrite) : any_action(dice);
    if (one_in(dice, is_long ? 12 : 2))
        step.place = is_long ? below(dice, PLACE_second_device) : any_place(dice);
    if (one_in(dice, 2))
        step.remedy = below(dice, REMEDY_COUNT);
    step.to = (int)below(dice, NAMED_BUFFERS);
    step.from = (int)below(dice, NAMED_BUFFERS);
    step.form = below(dice, 1 << 24);
    return step;
}

static struct loop make_loop(struct dice *dice, bool is_long, bool has_helper, enum place usual)
{
    unsigned longest = one_in(dice, 4) ? LONGEST_REPEATS : LONG_REPEATS;
    struct loop loop = {.repeats = 1 + below(dice, is_long ? longest : SHORT_REPEATS)};

    loop.on_helper = has_helper && one_in(dice, 2);
    loop.rests = has_helper && is_long && one_in(dice, 2);
    loop.waits_always = is_long ? !one_in(dice, 4) : one_in(dice, 2);
    loop.step_count = 1 + (int)below(dice, is_long ? MOST_STEPS / 2 : MOST_STEPS);
    for (int i = 0; i < loop.step_count; i++)
        loop.steps[i] = make_step(dice, is_long, usual);
    return loop;
}

/* Steps that involve two contexts are rare in long loops, where they would prevent deferral. */
static void assign_contexts(struct dice *dice, struct loop *loop, bool is_long)
{
    loop->context_index = below(dice, options.context_count);
    loop->rotates = one_in(dice, 3);
    if (loop->rotates && is_long)
        loop->repeats *= 2;
    for (struct step *step = loop->steps; step < loop->steps + loop->step_count; step++) {
        if (!one_in(dice, is_long ? 10 : 3))
            continue;
        step->action = ACTION_peer_copy;
        if (one_in(dice, 2))
            step->action += below(dice, ACTION_COUNT - ACTION_peer_copy);
        step->peer_offset = 1 + below(dice, options.context_count - 1);
    }
}

/* Most launches then stay on their own device buffer, and copies use the default stream. The
 * launches are on each buffer's own stream, or all on one. */
static void separate_steps(struct dice *dice, struct loop *loop)
{
    static const enum place streams[DEVICE_BUFFERS] = {PLACE_blocking_1, PLACE_blocking_2,
                                                       PLACE_non_blocking_1, PLACE_own};
    bool has_one_stream = one_in(dice, 3);
    enum place only_stream = below(dice, PLACE_second_device);
    unsigned buffer_count = has_one_stream ? DEVICE_BUFFERS : 2 + below(dice, DEVICE_BUFFERS - 1);

    loop->repeats += has_one_stream ? BRANCHING_REPEATS : LONG_REPEATS;
    loop->waits_always = has_one_stream || one_in(dice, 3);
    loop->step_count = 2 + (int)below(dice, MOST_STEPS - 1);
    for (struct step *step = loop->steps; step < loop->steps + loop->step_count; step++) {
        *step = make_step(dice, true, PLACE_legacy);
        if (has_one_stream && !one_in(dice, 8))
            step->action = ACTION_launch;
        step->to %= step->action == ACTION_copy ? NAMED_BUFFERS : (int)buffer_count;
        if (step->action == ACTION_launch) {
            step->from = one_in(dice, 4) ? step->from % DEVICE_BUFFERS : step->to;
            step->form -= one_in(dice, 16) ? 0 : step->form % KERNEL_FORMS / 3 * 3;
        }
        if (has_one_stream)
            step->place = only_stream;
        else if (step->action == ACTION_launch || step->action == ACTION_wait || one_in(dice, 6))
            step->place = streams[step->to % DEVICE_BUFFERS];
    }
}

static void separate_program(struct dice *dice, struct program *program)
{
    program->memories[DEVICE_BUFFERS - 1] = MEMORY_device;
    program->memories[DEVICE_BUFFERS] = MEMORY_pageable;
    program->memories[DEVICE_BUFFERS + 1] = MEMORY_pinned;
    for (int i = 0; i < program->loop_count; i += 2)
        separate_steps(dice, &program->loops[i]);
}

struct program generate(unsigned seed)
{
    uint64_t mixed = (seed + UINT64_C(1)) * 0x9e3779b97f4a7c15;
    struct dice dice = {{mixed >> 16, mixed >> 32, mixed >> 48}};
    struct program program = {.seed = seed};
    unsigned kinds = one_in(&dice, 3) ? MEMORY_pinned : MEMORY_COUNT;
    enum place usual = one_in(&dice, 3) ? PLACE_legacy : below(&dice, PLACE_second_device);
    bool has_helper = one_in(&dice, 8);

    for (int i = NAMED_BUFFERS / 2; i < NAMED_BUFFERS; i++)
        program.memories[i] = below(&dice, kinds);
    program.kernels_reach_host = one_in(&dice, 3);
    program.is_witnessed = one_in(&dice, 2);
    program.loop_count = 2 + (int)below(&dice, MOST_LOOPS - 1);
    for (int i = 0; i < program.loop_count; i++) {
        if (one_in(&dice, 6))
            usual = below(&dice, PLACE_second_device);
        program.loops[i] = make_loop(&dice, i % 2 == 0, has_helper, usual);
    }
    if (options.independent)
        separate_program(&dice, &program);
    for (int i = 0; options.context_count > 1 && i < program.loop_count; i++)
        assign_contexts(&dice, &program.loops[i], i % 2 == 0);
    return program;
}
