/* Work on a stream, and its effect on what the host expects. */
#include <stdlib.h>
#include <string.h>

#include "world.h"

enum { ROW = 16, LONGEST_DELAY_US = 40, POINTER_BIAS = 100001 };

struct launch {
    enum place place;
    enum kernel kernel;
    int to, from;
    unsigned blocks, delay_us;
    bool is_configured;
};

/* The second device only copies, since its kernels could not reach the first one's memory. */
static enum place home_place(const struct world *world, enum place wanted)
{
    return place_for(world, wanted == PLACE_second_device ? PLACE_non_blocking_2 : wanted);
}

/* The buffer, or else one on the device. */
static int for_kernel(const struct world *world, int index)
{
    const struct buffer *buffer = &world->buffers[index];

    if (is_on_device(buffer) || (world->program->kernels_reach_host &&
                                 (buffer->memory != MEMORY_pageable ||
                                  gpu_attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS))))
        return index;
    return index - NAMED_BUFFERS / 2;
}

static void enter_in_table(struct world *world, int index, enum place place)
{
    struct buffer *buffer = &world->buffers[index];

    if (buffer->is_in_table)
        return;
    CHECK(cuMemcpyHtoDAsync(address_of(world->table + index), &buffer->cells, sizeof buffer->cells,
                            stream_at(world, place)));
    wait_for(world, place);
    buffer->is_in_table = true;
}

static struct launch prepare_launch(struct world *world, const struct step *step, enum place place)
{
    unsigned form = step->form;
    struct launch launch = {.place = place,
                            .to = for_kernel(world, step->to),
                            .from = for_kernel(world, step->from),
                            .kernel = choose(&form, KERNELS)};

    launch.blocks = 1 + (choose(&form, 2) ? world->operand / 3 % MOST_BLOCKS : MOST_BLOCKS - 1);
    launch.is_configured = choose(&form, 4) == 1;
    if (choose(&form, 3) == 0 && !gpu_is_stand_in())
        launch.delay_us = LONGEST_DELAY_US >> choose(&form, 3);
    /* A moved copy keeps its order only against kernels that name its block, or reach the host. */
    if (launch.kernel == STIR_THROUGH && options.moved_copies &&
        is_on_device(&world->buffers[launch.to]))
        launch.kernel = STIR_IN;
    /* Without a summary, any biased pointer beside the witnesses would end all deferral. */
    if (launch.kernel == STIR_BIASED && (options.moved_copies || !gpu_loads_ptx()))
        launch.kernel = STIR_IN;
    if (launch.kernel == STIR_THROUGH)
        enter_in_table(world, launch.to, place);
    make_safe(world, place, launch.to, launch.from, step->remedy);
    return launch;
}

static void call_launch(struct world *world, const struct launch *launch)
{
    unsigned *out = world->buffers[launch->to].cells, **slot = world->table + launch->to;
    struct packed_box box = {.target = (int *)out};
    struct stir stir = {world->operand, launch->delay_us,
                        world->witnesses ? DISGUISE(world->witnesses + launch->to) : 0};
    struct biased_pointer biased = {(unsigned *)(address_of(out) - POINTER_BIAS * sizeof *out),
                                    POINTER_BIAS};
    struct indexed_pointer indexed = {out, (const int *)(world->table + BUFFERS)};
    void *targets[KERNELS] = {&out, &out, &box, &slot, &biased, &indexed};
    void *arguments[] = {targets[launch->kernel], &world->buffers[launch->from].cells, &stir};
    CUfunction kernel = world->kernels[launch->kernel];
    CUstream stream = stream_at(world, launch->place);
    CUlaunchConfig config = {launch->blocks, 1, 1, BLOCK_THREADS, 1, 1, 0, stream, NULL, 0};

    if (launch->is_configured)
        CHECK(cuLaunchKernelEx(&config, kernel, arguments, NULL));
    else
        CHECK(cuLaunchKernel(kernel, launch->blocks, 1, 1, BLOCK_THREADS, 1, 1, 0, stream,
                             arguments, NULL));
}

static void account_for_launch(struct world *world, const struct launch *launch)
{
    struct buffer *to = &world->buffers[launch->to];
    const unsigned *in = world->buffers[launch->from].expected;
    unsigned flip = launch->kernel == STIR_INVERSE ? ~0U : 0;

    for (unsigned i = 0; i < launch->blocks * BLOCK_THREADS; i++)
        to->expected[i] = MIXED(to->expected[i], (in[i] ^ flip) + world->operand);
    order_submit(&world->order, launch->place, launch->to, launch->from, 0);
    to->kernel_version = world->order.latest.of[launch->to];
    to->kernel_operand = world->operand;
}

void submit_launch(struct world *world, const struct step *step)
{
    struct launch launch = prepare_launch(world, step, home_place(world, step->place));

    call_launch(world, &launch);
    account_for_launch(world, &launch);
}

void submit_graph(struct world *world, const struct step *step)
{
    enum place place = home_place(world, step->place == PLACE_legacy ? PLACE_own : step->place);
    struct launch launch = prepare_launch(world, step, place);
    CUstream stream = stream_at(world, place);
    unsigned nodes = 1 + world->operand % 3, replays = 1 + world->operand % 2;
    CUgraph graph;
    CUgraphExec executable;

    CHECK(cuStreamBeginCapture(stream, (CUstreamCaptureMode)(step->form % 3)));
    for (unsigned i = 0; i < nodes; i++)
        call_launch(world, &launch);
    CHECK(cuStreamEndCapture(stream, &graph));
    CHECK(cuGraphInstantiate(&executable, graph, 0));
    CHECK(cuGraphDestroy(graph));
    for (unsigned i = 0; i < replays; i++)
        CHECK(cuGraphLaunch(executable, stream));
    for (unsigned i = 0; i < nodes * replays; i++)
        account_for_launch(world, &launch);
    CHECK(cuGraphExecDestroy(executable));
}

/* Rows of cells, ROW apart. Form 0 is the whole buffer. */
struct area {
    size_t first, width, height;
};

static struct area choose_area(const struct world *world, unsigned *form)
{
    unsigned shape = choose(form, 4), first = choose(form, ROW), size = choose(form, ROW);

    if (shape == 0)
        return (struct area){0, CELLS, 1};
    if (shape == 1)
        return (struct area){first, 1 + size, 2 + size % 5};
    return (struct area){shape == 2 ? first : world->operand % ROW, 1 + (size_t)size * 5, 1};
}

void submit_fill(struct world *world, const struct step *step)
{
    unsigned form = step->form, value = (world->operand & 0xff) * 0x01010101;
    int index = world->buffers[step->to].memory == MEMORY_pageable ? 0 : step->to;
    struct buffer *to = &world->buffers[index];
    enum place place = home_place(world, step->place);
    bool is_async = choose(&form, 2) || place != PLACE_legacy;
    struct area area = choose_area(world, &form);
    CUdeviceptr start = address_of(to->cells + area.first);
    size_t pitch = ROW * sizeof value, bytes = area.width * sizeof value;

    make_safe(world, place, index, NO_BUFFER, step->remedy);
    CUstream stream = stream_at(world, place);
    if (area.height > 1)
        CHECK(is_async ? cuMemsetD2D32Async(start, pitch, value, area.width, area.height, stream)
                       : cuMemsetD2D32(start, pitch, value, area.width, area.height));
    else if (choose(&form, 2))
        CHECK(is_async ? cuMemsetD32Async(start, value, area.width, stream)
                       : cuMemsetD32(start, value, area.width));
    else
        CHECK(is_async ? cuMemsetD8Async(start, value, bytes, stream)
                       : cuMemsetD8(start, value, bytes));

    for (size_t y = 0; y < area.height; y++)
        memset(to->expected + area.first + y * ROW, (unsigned char)value, bytes);
    order_submit(&world->order, place, index, NO_BUFFER, IS_COPY);
}

static CUmemorytype type_of(const struct buffer *buffer)
{
    return is_on_host(buffer) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

static CUresult call_copy(const struct buffer *to, const struct buffer *from, struct area area,
                          bool is_typed, const CUstream *stream)
{
    unsigned *target = to->cells + area.first, *source = from->cells + area.first;
    CUdeviceptr a = address_of(target), b = address_of(source);
    size_t bytes = area.width * sizeof *target, pitch = ROW * sizeof *target;
    CUDA_MEMCPY2D plane = {.srcMemoryType = type_of(from),
                           .srcHost = source,
                           .srcDevice = b,
                           .srcPitch = pitch,
                           .dstMemoryType = type_of(to),
                           .dstHost = target,
                           .dstDevice = a,
                           .dstPitch = pitch,
                           .WidthInBytes = bytes,
                           .Height = area.height};

    if (area.height > 1)
        return stream ? cuMemcpy2DAsync(&plane, *stream) : cuMemcpy2DUnaligned(&plane);
    if (is_typed && is_on_device(to) && is_on_device(from))
        return stream ? cuMemcpyDtoDAsync(a, b, bytes, *stream) : cuMemcpyDtoD(a, b, bytes);
    if (is_typed && is_on_device(to) && is_on_host(from))
        return stream ? cuMemcpyHtoDAsync(a, source, bytes, *stream)
                      : cuMemcpyHtoD(a, source, bytes);
    if (is_typed && is_on_host(to) && is_on_device(from))
        return stream ? cuMemcpyDtoHAsync(target, b, bytes, *stream)
                      : cuMemcpyDtoH(target, b, bytes);
    return stream ? cuMemcpyAsync(a, b, bytes, *stream) : cuMemcpy(a, b, bytes);
}

/* Only what "API synchronization behavior", in the driver's manual, promises. */
static unsigned manner_of(const struct buffer *to, const struct buffer *from, bool is_async)
{
    bool is_upload = is_on_device(to) && is_on_host(from);

    if (is_upload && from->memory == MEMORY_pageable && !is_async)
        return IS_COPY | TAKES_SOURCE | AWAITS_EARLIER;
    if (!is_async && (is_upload || (is_on_host(to) && is_on_device(from))))
        return IS_COPY | AWAITS_ITSELF;
    return IS_COPY;
}

void submit_copy(struct world *world, const struct step *step)
{
    unsigned form = step->form;
    int source = step->from == step->to ? (step->from + 1) % NAMED_BUFFERS : step->from;
    struct buffer *to = &world->buffers[step->to], *from = &world->buffers[source];
    enum place place = place_for(world, step->place);
    bool is_async = choose(&form, 3) == 1 || place != PLACE_legacy, is_typed = choose(&form, 2);
    bool within_host = !is_on_device(to) && !is_on_device(from);
    struct area area = choose_area(world, &form);

    /* The driver may read or write these with the CPU, during the call. */
    if (within_host || from->memory == MEMORY_pageable)
        make_safe(world, HOST, within_host ? step->to : NO_BUFFER, source, step->remedy);
    make_safe(world, place, step->to, source, step->remedy);

    CUstream stream = stream_at(world, place);
    CHECK(call_copy(to, from, area, is_typed, is_async ? &stream : NULL));
    for (size_t y = 0, at = area.first; y < area.height; y++, at += ROW)
        memcpy(to->expected + at, from->expected + at, area.width * sizeof(unsigned));
    order_submit(&world->order, place, step->to, source, manner_of(to, from, is_async));
    /* Such a copy need not take part in its stream's order at all. */
    if (within_host)
        wait_for(world, place);
}

struct host_call {
    unsigned *cells, operand;
    struct host_call *next;
};

static void stir_on_host(void *data)
{
    const struct host_call *call = data;

    for (int i = 0; i < CELLS; i++)
        call->cells[i] = MIXED(call->cells[i], call->operand);
}

static void call_back(CUstream stream, CUresult status, void *data)
{
    (void)stream;
    CHECK(status);
    stir_on_host(data);
}

void submit_host_function(struct world *world, const struct step *step)
{
    int index = is_on_host(&world->buffers[step->to]) ? step->to : INBOX;
    struct buffer *to = &world->buffers[index];
    enum place place = place_for(world, step->place);
    struct host_call *call = malloc(sizeof *call);

    EXPECT(call);
    *call = (struct host_call){to->cells, world->operand, world->host_calls};
    world->host_calls = call;
    make_safe(world, place, index, NO_BUFFER, step->remedy);
    CHECK(step->form % 2 ? cuLaunchHostFunc(stream_at(world, place), stir_on_host, call)
                         : cuStreamAddCallback(stream_at(world, place), call_back, call, 0));
    stir_on_host(&(struct host_call){to->expected, world->operand, NULL});
    order_submit(&world->order, place, index, NO_BUFFER, 0);
}

void host_calls_release(struct world *world)
{
    while (world->host_calls) {
        struct host_call *call = world->host_calls;
        world->host_calls = call->next;
        free(call);
    }
}
