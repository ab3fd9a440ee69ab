/* What each kind of step does. */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "world.h"

static void do_wait(struct world *world, const struct step *step)
{
    apply_remedy(world, step->remedy, place_for(world, step->place), HOST);
}

static void do_check(struct world *world, const struct step *step)
{
    int index = is_on_device(&world->buffers[step->from]) ? INBOX : step->from;
    struct step download = *step;

    download.to = INBOX;
    if (index == INBOX)
        submit_copy(world, &download);
    make_safe(world, HOST, NO_BUFFER, index, step->remedy);
    buffer_expect(world, index);
}

static void do_reallocate(struct world *world, const struct step *step)
{
    /* In a long loop, a GPU would take too long over any other kind. */
    int index = world->operand % 8 && !is_on_device(&world->buffers[step->to]) ? 0 : step->to;

    buffer_free(world, index, step->remedy);
    buffer_allocate(world, index, world->program->memories[index], step->form);
}

static void do_overwrite(struct world *world, const struct step *step)
{
    int index = is_on_device(&world->buffers[step->to]) ? INBOX : step->to;
    struct buffer *buffer = &world->buffers[index];

    make_safe(world, HOST, index, NO_BUFFER, step->remedy);
    for (unsigned i = 0; i < CELLS; i++)
        buffer->cells[i] = buffer->expected[i] = MIXED(world->operand * 0x9e3779b9, i);
}

/* After anything that could reveal a skipped wait, every kernel that was waited for has run. */
static void expect_settled(const struct world *world)
{
    for (int i = 0; world->witnesses && i < BUFFERS; i++) {
        const struct buffer *buffer = &world->buffers[i];

        if (buffer->kernel_version && buffer->kernel_version <= world->order.finished[HOST].of[i] &&
            (unsigned)__atomic_load_n(&world->witnesses[i], __ATOMIC_ACQUIRE) !=
                buffer->kernel_operand)
            FAIL("program %u: a kernel on buffer %d was waited for, and has not run",
                 world->program->seed, i);
    }
}

static void expect_all_contexts_drained(const struct world *world)
{
    for (unsigned i = 0; i < options.context_count; i++)
        expect_settled(&world->all_worlds[i]);
}

static void do_observe(struct world *world, const struct step *step)
{
    unsigned form = step->form, way = choose(&form, 4);

    if (way == 0)
        CHECK(clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0}));
    else if (way == 1)
        EXPECT_EQUAL(write(STDOUT_FILENO, "", 0), 0);
    else if (way == 2)
        CHECK(fflush(stdout));
    else
        CHECK(cuMemGetInfo(&(size_t){0}, &(size_t){0}));
    expect_all_contexts_drained(world);
}

/* A wait for a blocking stream does not cover what its events alone inherit: see order_record. */
static void wait_for_events(struct world *world, enum place place)
{
    wait_for(world, place);
    wait_for(world, PLACE_legacy);
}

static void do_query(struct world *world, const struct step *step)
{
    enum place place = place_for(world, step->place);
    struct event event = event_record(world, place, CU_EVENT_DISABLE_TIMING);

    /* Other programs use the legacy stream too. */
    if (step->form % 2 || options.threads > 1) {
        wait_for_events(world, place);
        CHECK(cuEventQuery(event.handle));
    } else {
        wait_for(world, place);
        CHECK(cuStreamQuery(stream_at(world, place)));
    }
    expect_settled(world);
    CHECK(cuEventDestroy(event.handle));
}

static void do_time(struct world *world, const struct step *step)
{
    enum place place = place_for(world, step->place);
    struct event start = event_record(world, place, CU_EVENT_DEFAULT);
    float milliseconds;

    expect_all_contexts_drained(world);
    submit_launch(world, step);
    struct event end = event_record(world, place, CU_EVENT_DEFAULT);
    wait_for_events(world, place);
    CHECK(cuEventElapsedTime(&milliseconds, start.handle, end.handle));
    EXPECT(milliseconds >= 0);
    CHECK(cuEventDestroy(start.handle));
    CHECK(cuEventDestroy(end.handle));
}

static void do_replace_stream(struct world *world, const struct step *step)
{
    stream_destroy(world, place_for(world, step->place));
}

static void do_end_thread(struct world *world, const struct step *step)
{
    (void)step;
    world->helper_must_end = true;
}

static void do_share(struct world *world, const struct step *step)
{
    unsigned long long id;

    (void)step;
    CHECK(cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID,
                                address_of(world->buffers[0].cells)));
    expect_settled(world);
}

void perform(struct world *world, const struct step *step)
{
    static void (*const actions[ACTION_COUNT])(struct world *, const struct step *) = {
        [ACTION_launch] = submit_launch,
        [ACTION_fill] = submit_fill,
        [ACTION_copy] = submit_copy,
        [ACTION_wait] = do_wait,
        [ACTION_check] = do_check,
        [ACTION_reallocate] = do_reallocate,
        [ACTION_overwrite] = do_overwrite,
        [ACTION_host_function] = submit_host_function,
        [ACTION_capture] = submit_graph,
        [ACTION_observe] = do_observe,
        [ACTION_query] = do_query,
        [ACTION_time] = do_time,
        [ACTION_replace_stream] = do_replace_stream,
        [ACTION_end_thread] = do_end_thread,
        [ACTION_share] = do_share,
        [ACTION_peer_copy] = submit_peer_copy,
        [ACTION_peer_launch] = submit_peer_launch,
        [ACTION_peer_free] = reallocate_from_peer,
        [ACTION_peer_wait] = wait_from_peer,
    };

    world->operand++;
    actions[step->action](world, step);
}
