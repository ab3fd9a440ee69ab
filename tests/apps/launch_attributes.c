/* Cluster and cooperative launches. The kernel's result depends on the attributes that it runs
 * with. */
#include "harness/model.h"

enum { STEP_COUNT = 600, CLUSTER_WIDTH = 2, TOO_MANY_BLOCKS = 1 << 20 };

struct attributes {
    unsigned cluster_width; /* 0 for no such attribute */
    bool is_cooperative;
};

static struct model create_model(void)
{
    struct model model = model_create(non_blocking_stream());

    if (!gpu_is_stand_in() && !gpu_attribute(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH))
        skip("the device has no clusters");
    model.mix = gpu_function(gpu_load(&accesses_image), "mix_attributes");
    return model;
}

static CUresult launch_with_attributes(struct model *model, struct attributes attributes,
                                       unsigned block_count, unsigned operand)
{
    CUlaunchAttribute list[] = {
        {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = attributes.is_cooperative},
        {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
         .value.clusterDim = {attributes.cluster_width, 1, 1}}};
    CUlaunchConfig config = {block_count, 1,
                             1,           BLOCK_THREADS,
                             1,           1,
                             0,           model->stream,
                             list,        attributes.cluster_width ? 2 : 1};
    CUresult result =
        cuLaunchKernelEx(&config, model->mix, (void *[]){&model->cells, &operand}, nullptr);

    if (result == CUDA_SUCCESS)
        model_account(model, block_count,
                      operand + 2 * (attributes.cluster_width ? attributes.cluster_width : 1) +
                          attributes.is_cooperative);
    return result;
}

/* The operand changes after every `period` steps. */
static struct model run_steps(unsigned period)
{
    static const struct attributes sequence[] = {{}, {CLUSTER_WIDTH, false}, {0, true}};
    struct model model = create_model();

    for (unsigned step = 0; step < STEP_COUNT; step++) {
        for (size_t i = 0; i < COUNT_OF(sequence); i++)
            CHECK(launch_with_attributes(&model, sequence[i], MODEL_BLOCKS, step / period));
        CHECK(cuStreamSynchronize(model.stream));
    }
    model_verify(&model);
    return model;
}

SCENARIO(same_arguments)
{
    run_steps(STEP_COUNT);
}

SCENARIO(changing_arguments)
{
    run_steps(STEP_COUNT / 3);
    run_steps(1);
}

SCENARIO(priority)
{
    struct model model = model_create(non_blocking_stream());
    CUlaunchAttribute priority = {.id = CU_LAUNCH_ATTRIBUTE_PRIORITY};
    CUlaunchConfig config = {MODEL_BLOCKS, 1,         1, BLOCK_THREADS, 1, 1, 0,
                             model.stream, &priority, 1};

    for (unsigned step = 0; step < STEP_COUNT; step++) {
        CHECK(cuLaunchKernelEx(&config, model.mix, (void *[]){&model.cells, &step}, nullptr));
        model_account(&model, MODEL_BLOCKS, step);
    }
    model_verify(&model);
}

SCENARIO(invalid_grids)
{
    struct model model = run_steps(STEP_COUNT);

    EXPECT(launch_with_attributes(&model, (struct attributes){CLUSTER_WIDTH, false}, 1, 0) !=
           CUDA_SUCCESS);
    EXPECT_EQUAL(launch_with_attributes(&model, (struct attributes){0, true}, TOO_MANY_BLOCKS, 0),
                 CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
    model_verify(&model);
}
