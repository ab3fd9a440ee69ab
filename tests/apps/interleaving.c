/* Launches on several streams in turn. The suite runs these with WITH_PTX=1. */
#include "harness/model.h"
#include "harness/resident.h"
#include "harness/witness.h"

enum { MAX_STREAMS = 12, STEP_COUNT = 1000 };

static struct model models[MAX_STREAMS];

static void launch_in_turn(int stream_count, int step_count, void (*after_launch)(struct model *))
{
    for (int step = 0; step < step_count; step++) {
        for (struct model *model = models; model < models + stream_count; model++) {
            if (!model->stream)
                *model = model_create(blocking_stream());
            model_launch(model, MODEL_BLOCKS, 1);
            if (after_launch)
                after_launch(model);
        }
    }
}

static void verify_models(void)
{
    for (const struct model *model = models; model < models + MAX_STREAMS && model->stream; model++)
        model_verify(model);
}

static void wait_for_model(struct model *model)
{
    CHECK(cuStreamSynchronize(model->stream));
}

/* After this, the kernel is analyzed and the streams' operations are parked. */
static void begin_interleaving(void)
{
    launch_in_turn(4, 40, nullptr);
    CHECK(cuCtxSynchronize());
    launch_in_turn(4, 3, nullptr);
}

SCENARIO(four_streams)
{
    launch_in_turn(4, STEP_COUNT, nullptr);
    verify_models();
}

SCENARIO(twelve_streams)
{
    launch_in_turn(MAX_STREAMS, STEP_COUNT / 4, nullptr);
    verify_models();
}

SCENARIO(wait_after_each_launch)
{
    launch_in_turn(4, STEP_COUNT, wait_for_model);
    verify_models();
}

SCENARIO(default_stream_follows_all)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct model *model = &models[round % 4];

        begin_interleaving();

        CUstream stream = model->stream;

        model->stream = nullptr;
        model_launch(model, MODEL_BLOCKS, round + 2);
        model->stream = stream;
        launch_in_turn(4, 1, nullptr);
        verify_models();
    }
}

/* The stream has nothing in the driver, and the launch is parked. */
SCENARIO(wait_for_parked_stream)
{
    CUstream reader = non_blocking_stream();

    for (int round = 0; round < ROUNDS; round++) {
        begin_interleaving();
        wait_for_model(&models[round % 4]);
        EXPECT_DEVICE(reader, (int *)models[round % 4].cells, (int)models[round % 4].expected[0]);
    }
}

SCENARIO(abandoned_stream)
{
    CUstream stream = blocking_stream();
    int *buffer = device_buffer();

    for (int value = 1; value <= ROUNDS; value++) {
        begin_interleaving();
        launch_witnessed(stream, buffer, value, 0);
        for (long long deadline = unnoticed_time_us() + (long long)(PATIENCE_NS / 1000);
             !produced();) {
            launch_in_turn(2, 1, nullptr);
            EXPECT(unnoticed_time_us() < deadline);
        }
    }
    verify_models();
}

SCENARIO(beside_resident_kernel)
{
    struct resident resident = resident_create(non_blocking_stream());

    resident_start(&resident);
    launch_in_turn(4, STEP_COUNT / 10, nullptr);
    resident_end(&resident);
    verify_models();
}
