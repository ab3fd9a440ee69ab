/* What a kernel's code allows: replay, and deferring the wait behind it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/model.h"

enum { STEP_COUNT = 1000 };

static void expect_distinct_grid_ids(CUfunction record_grid_id)
{
    static uint64_t ids[STEP_COUNT];
    uint64_t *device_ids = device_memory(sizeof ids);

    for (unsigned step = 0; step < STEP_COUNT; step++) {
        LAUNCH(record_grid_id, NULL, (void *)&device_ids, &step);
        CHECK(cuStreamSynchronize(NULL));
    }
    download(NULL, ids, device_ids, sizeof ids);
    for (unsigned step = 0; step < STEP_COUNT; step++)
        for (unsigned earlier = 0; earlier < step; earlier++)
            EXPECT(ids[earlier] != ids[step]);
}

SCENARIO(grid_ids)
{
    expect_distinct_grid_ids(basic_kernel("record_grid_id"));
}

SCENARIO(grid_ids_in_unreadable_image)
{
    CUmodule module;

    CHECK(cuModuleLoadData(&module, &basic_image.for_stand_in));
    expect_distinct_grid_ids(gpu_function(module, "record_grid_id"));
}

static void run_model_with(CUfunction mix)
{
    struct model model = model_create(NULL);

    model.mix = mix;
    model_run(&model, STEP_COUNT);
    model_verify(&model);
}

SCENARIO(neighbor_of_grid_id_reader)
{
    run_model_with(basic_kernel("mix"));
}

static CUlibrary load_library(void)
{
    CUlibrary library;

    CHECK(cuLibraryLoadData(&library, basic_image.code, NULL, NULL, 0, NULL, NULL, 0));
    return library;
}

SCENARIO(function_of_library_kernel)
{
    CUkernel kernel;
    CUfunction function;

    CHECK(cuLibraryGetKernel(&kernel, load_library(), "mix"));
    CHECK(cuKernelGetFunction(&function, kernel));
    run_model_with(function);
}

SCENARIO(function_of_library_module)
{
    CUmodule module;

    CHECK(cuLibraryGetModule(&module, load_library()));
    run_model_with(gpu_function(module, "mix"));
}

SCENARIO(enumerated_kernel)
{
    CUkernel kernels[64] = {};
    const char *name = "";
    size_t index = 0;

    CHECK(cuLibraryEnumerateKernels(kernels, COUNT_OF(kernels), load_library()));
    while (strcmp(name, "mix") != 0)
        CHECK(cuKernelGetName(&name, kernels[index++]));
    run_model_with((CUfunction)kernels[index - 1]);
}

/* The image is a copy, which the program overwrites once it is loaded. */
SCENARIO(image_is_overwritten)
{
    uint64_t body_size;
    CUmodule module;

    memcpy(&body_size, (const char *)basic_image.code + 8, sizeof body_size);

    size_t size = 16 + body_size + sizeof(struct sim_trailer);
    void *copy = malloc(size);

    EXPECT(copy);
    CHECK(cuModuleLoadData(&module, memcpy(copy, basic_image.code, size)));
    explicit_bzero(copy, size);
    free(copy);
    run_model_with(gpu_function(module, "mix"));
}

/* PTX of 6 MiB, most of it white space. */
SCENARIO(large_module)
{
    enum { PADDING_BYTES = 6 * MIB };
    static char text[PADDING_BYTES + 1024];
    int length = sprintf(text, ".version 8.0\n.target sm_75\n.address_size 64\n%*s\n%s",
                         PADDING_BYTES, "", ".visible .entry mix() { ret; }\n");
    CUmodule module;

    memcpy(text + length + 1, &(struct sim_trailer){SIM_IMAGE_MAGIC, &basic_image.for_stand_in},
           sizeof(struct sim_trailer));
    CHECK(cuModuleLoadData(&module, text));
    for (int i = 0; i < 6; i++)
        run_model_with(gpu_function(module, "mix"));
}

/* Returns the number of steps whose wait succeeded. The kernel that traps comes after one whose
 * waits can be deferred. */
static int run_until_trap(int failing_step)
{
    CUfunction trap_if = basic_kernel("trap_if");
    int step = 0;

    for (; step < 2 * failing_step; step++) {
        int should_trap = step == failing_step;

        warm_up(NULL);
        LAUNCH(trap_if, NULL, &should_trap, &(unsigned){should_trap || !step ? SLOW_US : 0});
        if (cuStreamSynchronize(NULL) != CUDA_SUCCESS)
            break;
    }
    return step;
}

SCENARIO(falls_back_after_trap)
{
    int step_count = run_until_trap(WARM_UP_WAITS);
    FILE *results = fopen("results", "we");

    EXPECT(results && fprintf(results, "finished on the CPU\n") > 0 && fclose(results) == 0);
    printf("the GPU failed after %d steps\n", step_count);
}

SCENARIO(tensor_map_kernel)
{
    for (int step = 0; step < STEP_COUNT; step++) {
        LAUNCH(basic_kernel("use_tensor_map"), NULL, &(void *){NULL});
        CHECK(cuStreamSynchronize(NULL));
    }
}

SCENARIO(tensor_map_edit)
{
    CHECK(cuTensorMapReplaceAddress(&(CUtensorMap){}, kit.scratch));
}

/* Each step uploads as many bytes as a tensor map has, and copies them on the device. */
SCENARIO(descriptor_copies)
{
    int *other = device_buffer(), host[BLOCK_THREADS];

    for (int step = 0; step < STEP_COUNT; step++) {
        set_buffer(host, step);
        CHECK(cuMemcpyHtoD(ADDRESS(kit.scratch), host, sizeof(CUtensorMap)));
        CHECK(cuMemcpyDtoD(ADDRESS(other), ADDRESS(kit.scratch), sizeof(CUtensorMap)));
    }
    CHECK(cuStreamSynchronize(NULL));
}

static void launch_with_shared_bytes(struct model *model, CUfunction mix, unsigned step)
{
    int bytes = step % 2 ? 64 << 10 : 96 << 10;

    CHECK(cuFuncSetAttribute(mix, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes));
    CHECK(cuLaunchKernel(mix, 1, 1, 1, BLOCK_THREADS, 1, 1, bytes, NULL,
                         (void *[]){(void *)&model->cells, &step}, NULL));
    model_account(model, 1, step);
}

SCENARIO(attribute_set_per_launch)
{
    CUfunction mix = gpu_function(gpu_load(&basic_image), "mix");
    struct model model = model_create(NULL);

    for (unsigned step = 0; step < STEP_COUNT; step++) {
        launch_with_shared_bytes(&model, mix, step);
        for (int i = 0; i < 6; i++)
            model_launch(&model, 1, i);
    }
    model_verify(&model);
}

SCENARIO(cache_config_set_per_launch)
{
    struct model model = model_create(NULL);

    for (unsigned step = 0; step < STEP_COUNT; step++) {
        CHECK(
            cuCtxSetCacheConfig(step % 2 ? CU_FUNC_CACHE_PREFER_L1 : CU_FUNC_CACHE_PREFER_SHARED));
        model_run(&model, 1);
    }
    model_verify(&model);
}
