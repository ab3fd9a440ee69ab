/* Repeating sequences of launches, which Slipstream replays as graphs. */
#include <string.h>

#include "harness/model.h"

enum { STEPS = 2000, LARGE_SHARED_BYTES = 56 * 1024, OVERSIZED_BLOCK = 2048 };
enum { MANY_STREAMS = 600, STEPS_FOR_A_GRAPH = 200, MANY_KERNELS = 17000 };

static CUresult try_launch(struct model *model, unsigned blocks, unsigned threads,
                           unsigned shared_bytes, unsigned operand)
{
    CUresult result = cuLaunchKernel(model->mix, blocks, 1, 1, threads, 1, 1, shared_bytes,
                                     model->stream, (void *[]){&model->cells, &operand}, NULL);
    if (result == CUDA_SUCCESS)
        model_account(model, blocks * threads / BLOCK_THREADS, operand);
    return result;
}

static void repeat(struct model *model, void (*launch)(struct model *, unsigned step))
{
    for (unsigned step = 0; step < STEPS; step++) {
        launch(model, step);
        CHECK(cuStreamSynchronize(model->stream));
    }
}

static void repeat_and_verify(CUstream stream, void (*launch)(struct model *, unsigned step))
{
    struct model model = model_create(stream);
    repeat(&model, launch);
    model_verify(&model);
}

static void launch_plainly(struct model *model, unsigned step)
{
    model_launch(model, MODEL_BLOCKS, step);
}

SCENARIO(changing_arguments)
{
    repeat_and_verify(NULL, launch_plainly);
    repeat_and_verify(non_blocking_stream(), launch_plainly);
}

SCENARIO(device_runtime)
{
    CUfunction parent = gpu_function(gpu_load(&nesting_image), "parent");

    for (int step = 1; step <= STEPS; step++) {
        LAUNCH(parent, NULL, &kit.scratch, &step);
        CHECK(cuStreamSynchronize(NULL));
    }
    EXPECT_DEVICE(NULL, kit.scratch, STEPS);
}

SCENARIO(per_thread_stream)
{
    repeat_and_verify(CU_STREAM_PER_THREAD, launch_plainly);
}

SCENARIO(without_waits)
{
    struct model model = model_create(NULL);

    for (unsigned step = 0; step < STEPS; step++)
        launch_plainly(&model, step / 100);
    model_verify(&model);
}

static void launch_with_changing_shape(struct model *model, unsigned step)
{
    unsigned phase = step / 300;

    if (phase % 2)
        CHECK(try_launch(model, 1 + step % 2, 2 * BLOCK_THREADS, 0, step));
    else
        model_launch(model, MODEL_BLOCKS - (phase / 2 + step % 2) % MODEL_BLOCKS, step);
}

SCENARIO(changing_grids)
{
    repeat_and_verify(NULL, launch_with_changing_shape);
}

static void launch_with_buffer_of_arguments(struct model *model, unsigned step)
{
    struct __attribute__((packed)) {
        unsigned *cells;
        unsigned operand;
    } arguments = {model->cells, step};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &(size_t){sizeof arguments}, CU_LAUNCH_PARAM_END};

    CHECK(cuLaunchKernel(model->mix, MODEL_BLOCKS, 1, 1, BLOCK_THREADS, 1, 1, 0, model->stream,
                         NULL, extra));
    model_account(model, MODEL_BLOCKS, step);
}

SCENARIO(buffer_of_arguments)
{
    repeat_and_verify(NULL, launch_with_buffer_of_arguments);
}

/* Only the last word of two thousand bytes changes. */
static void launch_with_bulky_argument(struct model *model, unsigned step)
{
    static CUfunction mix_bulky;
    static struct bulky operands;
    unsigned last = COUNT_OF(operands.words) - 1;

    if (!mix_bulky)
        mix_bulky = basic_kernel("mix_bulky");
    operands.words[last] = step;
    LAUNCH(mix_bulky, model->stream, &model->cells, &operands, &last);
    model_account(model, 1, step);
}

SCENARIO(bulky_arguments)
{
    repeat_and_verify(NULL, launch_with_bulky_argument);
}

/* The runtime launches a CUkernel where the signature says CUfunction. */
SCENARIO(library_kernel)
{
    struct model model = model_create(NULL);
    CUlibrary library;
    CUkernel kernel;

    CHECK(cuLibraryLoadData(&library, basic_image.code, NULL, NULL, 0, NULL, NULL, 0));
    CHECK(cuLibraryGetKernel(&kernel, library, "mix"));
    model.mix = (CUfunction)kernel;
    repeat(&model, launch_plainly);
    CHECK(cuLibraryUnload(library));
    model_verify(&model);
}

/* Sets a few cells of the last block and copies them to the first, at changing places and sizes. */
static void launch_with_memset_and_copy(struct model *model, unsigned step)
{
    unsigned count = 1 + step / 500, place = step % (BLOCK_THREADS - count);
    unsigned set_at = MODEL_CELLS - BLOCK_THREADS + place;

    CHECK(cuMemsetD32Async(ADDRESS(model->cells + set_at), step, count, model->stream));
    for (unsigned i = 0; i < count; i++)
        model->expected[set_at + i] = step;
    launch_plainly(model, step);

    CHECK(cuMemcpyDtoDAsync(ADDRESS(model->cells + place), ADDRESS(model->cells + set_at),
                            count * sizeof(unsigned), model->stream));
    memcpy(model->expected + place, model->expected + set_at, count * sizeof(unsigned));
    launch_plainly(model, ~step);
    if (step % 50 == 49)
        model_verify(model);
}

SCENARIO(memsets_and_copies)
{
    repeat_and_verify(non_blocking_stream(), launch_with_memset_and_copy);
}

/* Mostly regular, with a different kernel or a read-back at irregular places. */
static void launch_with_interruptions(struct model *model, unsigned step)
{
    unsigned chance = step * 2654435761u >> 24;

    launch_plainly(model, step);
    if (chance == 0)
        model_verify(model);
    if (chance == 1)
        launch_with_bulky_argument(model, step);
}

SCENARIO(interrupted)
{
    repeat_and_verify(NULL, launch_with_interruptions);
}

SCENARIO(same_sequence_on_two_streams)
{
    struct model models[] = {model_create(non_blocking_stream()), model_create(blocking_stream())};

    for (unsigned turn = 0; turn < 20; turn++)
        for (unsigned step = 0; step < STEPS / 10; step++)
            launch_plainly(&models[turn % 2], turn + step);
    model_verify(&models[0]);
    model_verify(&models[1]);
}

/* No waits: only the default stream's own rule orders the two streams. */
SCENARIO(default_stream_orders_held_launches)
{
    struct model model = model_create(NULL);
    CUstream streams[] = {NULL, blocking_stream()};

    for (unsigned step = 0; step < 2 * STEPS; step++) {
        model.stream = streams[step / 201 % 2];
        launch_plainly(&model, step);
    }
    model_verify(&model);
}

SCENARIO(destroyed_stream)
{
    struct model model = model_create(NULL);

    model_verify(&model);
    for (int turn = 0; turn < 6; turn++) {
        model.stream = turn % 2 ? blocking_stream() : non_blocking_stream();
        repeat(&model, launch_plainly);
        launch_plainly(&model, 1);
        CHECK(cuStreamDestroy(model.stream));
        CHECK(cuCtxSynchronize());
    }
    model.stream = NULL;
    model_verify(&model);
}

SCENARIO(invalid_launches)
{
    struct model model = model_create(NULL);
    const struct {
        unsigned blocks, threads, shared_bytes;
    } shapes[] = {
        {0, BLOCK_THREADS, 0},
        {MODEL_BLOCKS, OVERSIZED_BLOCK, 0},
        {MODEL_BLOCKS, BLOCK_THREADS, LARGE_SHARED_BYTES},
    };

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        repeat(&model, launch_plainly);
        for (int attempt = 0; attempt < ROUNDS; attempt++)
            EXPECT_EQUAL(
                try_launch(&model, shapes[i].blocks, shapes[i].threads, shapes[i].shared_bytes, 1),
                CUDA_ERROR_INVALID_VALUE);
    }
    model_verify(&model);
}

static void launch_with_large_shared_memory(struct model *model, unsigned step)
{
    CHECK(try_launch(model, MODEL_BLOCKS, BLOCK_THREADS, LARGE_SHARED_BYTES, step));
}

/* A shape that has launched many times becomes invalid. */
SCENARIO(changed_attribute)
{
    const CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    struct model model = model_create(NULL);

    for (int turn = 0; turn < 2; turn++) {
        CHECK(cuFuncSetAttribute(model.mix, limit, LARGE_SHARED_BYTES));
        repeat(&model, launch_with_large_shared_memory);
        CHECK(cuFuncSetAttribute(model.mix, limit, 1024));
        EXPECT_EQUAL(try_launch(&model, MODEL_BLOCKS, BLOCK_THREADS, LARGE_SHARED_BYTES, 1),
                     CUDA_ERROR_INVALID_VALUE);
    }
    model_verify(&model);
}

static void launch_same_symbol(struct model *model, unsigned step)
{
    LAUNCH_BLOCKS(model->mix, MODEL_BLOCKS, model->stream, &model->cells, &step);
    model_account(model, MODEL_BLOCKS, ~step);
}

/* A different kernel arrives with the same name, and perhaps the same handle. */
SCENARIO(unloaded_module)
{
    struct model model = model_create(NULL);

    for (int turn = 0; turn < 6; turn++) {
        CUmodule module = gpu_load(turn % 2 ? &same_symbol_image : &basic_image);
        model.mix = gpu_function(module, "mix");
        repeat(&model, turn % 2 ? launch_same_symbol : launch_plainly);
        CHECK(cuModuleUnload(module));
    }
    model_verify(&model);
}

SCENARIO(reset)
{
    struct model doomed = model_create(NULL);

    repeat(&doomed, launch_plainly);
    CHECK(cuDevicePrimaryCtxReset(0));
    kit_start();
    repeat_and_verify(NULL, launch_plainly);
}

static bool is_special(unsigned step)
{
    return step % 100 == 99;
}

static void launch_cooperatively(struct model *model, unsigned step)
{
    if (!is_special(step)) {
        launch_plainly(model, step);
        return;
    }
    CHECK(cuLaunchCooperativeKernel(model->mix, MODEL_BLOCKS, 1, 1, BLOCK_THREADS, 1, 1, 0,
                                    model->stream, (void *[]){&model->cells, &step}));
    model_account(model, MODEL_BLOCKS, step);
}

static void launch_configured(struct model *model, unsigned step, unsigned attribute_count)
{
    CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config = {
        MODEL_BLOCKS, 1, 1, BLOCK_THREADS, 1, 1, 0, model->stream, &cooperative, attribute_count};

    CHECK(cuLaunchKernelEx(&config, model->mix, (void *[]){&model->cells, &step}, NULL));
    model_account(model, MODEL_BLOCKS, step);
}

static void launch_with_attribute(struct model *model, unsigned step)
{
    if (is_special(step))
        launch_configured(model, step, 1);
    else
        launch_plainly(model, step);
}

static void launch_without_attributes(struct model *model, unsigned step)
{
    launch_configured(model, step, 0);
}

SCENARIO(cooperative)
{
    repeat_and_verify(NULL, launch_cooperatively);
}

SCENARIO(attributed)
{
    repeat_and_verify(NULL, launch_with_attribute);
}

SCENARIO(configured)
{
    repeat_and_verify(NULL, launch_without_attributes);
}

/* Each stream earns a graph of its own. */
SCENARIO(more_sequences_than_are_kept)
{
    struct model model = model_create(NULL);

    model_verify(&model);
    for (int i = 0; i < MANY_STREAMS; i++) {
        model.stream = non_blocking_stream();
        model_run(&model, STEPS_FOR_A_GRAPH);
    }
    model_verify(&model);
}

/* On the per-thread stream every launch is a sequence of its own. */
SCENARIO(rare_sequence)
{
    enum { SIGHTINGS = 60, LAUNCHES_BETWEEN = 2100 };
    CUstream stream = CU_STREAM_PER_THREAD;
    int *source = device_buffer(), *copy = device_buffer();

    for (int value = 0; value < SIGHTINGS; value++) {
        for (int i = 0; i < LAUNCHES_BETWEEN; i++) {
            launch_fill(stream, source, value, 0);
            CHECK(cuStreamSynchronize(stream));
        }
        launch_relay(stream, copy, source, 0);
        CHECK(cuStreamSynchronize(stream));
    }
    EXPECT_DEVICE(stream, copy, SIGHTINGS - 1);
}

SCENARIO(more_kernels_than_are_kept)
{
    struct model model = model_create(NULL);
    static CUfunction kernels[MANY_KERNELS];

    for (int i = 0; i < MANY_KERNELS; i++)
        kernels[i] = gpu_function(gpu_load(&same_symbol_image), "mix");
    for (unsigned step = 0; step < 2 * MANY_KERNELS; step++) {
        model.mix = kernels[step % MANY_KERNELS];
        launch_same_symbol(&model, step);
        launch_same_symbol(&model, step);
    }
    model_verify(&model);
}

/* In a pause, only another thread could submit held launches, and its stream is a different one. */
SCENARIO(pauses_on_per_thread_stream)
{
    struct model model = model_create(CU_STREAM_PER_THREAD);

    for (int round = 0; round < ROUNDS; round++) {
        for (int step = 0; step < STEPS / 10 + round; step++)
            launch_plainly(&model, step);
        let_threads_go_quiet();
        model_verify(&model);
    }
}

static void launch_without_waits(long long pause_us)
{
    for (int step = 0; step < 60000; step++) {
        launch_fill(NULL, kit.scratch, 1, 0);
        if (pause_us)
            pause_for(pause_us);
    }
    EXPECT_DEVICE(NULL, kit.scratch, 1);
}

SCENARIO(long_run)
{
    warm_up(NULL);
    launch_without_waits(0);
}

SCENARIO(long_leisurely_run)
{
    launch_without_waits(10);
}

/* Each wait is real, and so no gain. */
SCENARIO(leisurely_run_with_waits)
{
    int *pinned = pinned_buffer();

    for (int step = 1; step <= STEPS; step++) {
        for (int i = 0; i < 6; i++) {
            launch_fill(NULL, kit.scratch, step, 0);
            pause_for(10);
        }
        download(NULL, pinned, kit.scratch, BUFFER_BYTES);
        EXPECT_HOST(pinned, step);
    }
}

/* Two launches in three can be replayed. */
static void launch_mixed(struct model *model, unsigned operand)
{
    launch_plainly(model, operand);
    launch_plainly(model, operand);
    launch_configured(model, operand, 1);
}

static void run_mixed(unsigned stride)
{
    struct model model = model_create(NULL);

    for (unsigned step = 0; step < STEPS; step++)
        launch_mixed(&model, step * stride);
    model_verify(&model);
}

SCENARIO(mixed_and_constant)
{
    run_mixed(0);
}

SCENARIO(mixed_and_changing)
{
    run_mixed(1);
}

SCENARIO(leisurely_setup)
{
    for (int step = 0; step < 3 * STEPS; step++) {
        launch_fill(NULL, device_buffer(), step, 0);
        pause_for(10);
    }
    repeat_and_verify(NULL, launch_plainly);
}

/* Holding is given a rest during the first part, and that has to end during the second. */
SCENARIO(repeats_after_chaos)
{
    unsigned dice = 1;

    for (int step = 0; step < 110000; step++) {
        dice = dice * 1103515245 + 12345;
        if (step < 10000 && dice >> 31)
            launch_relay(NULL, kit.scratch, kit.scratch, 0);
        else
            launch_fill(NULL, kit.scratch, 1, 0);
        CHECK(cuStreamSynchronize(NULL));
    }
    EXPECT_DEVICE(NULL, kit.scratch, 1);
}
