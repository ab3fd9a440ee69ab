/* Ends of all kinds, reached with waits skipped and launches held. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/model.h"
#include "harness/witness.h"

enum { STEPS = 600, MOST_TRIES = 20 };

/* Leaves a witnessed kernel behind a skipped wait, and launches held after that. */
static void leave_work_held(struct model *model, int value)
{
    model_run(model, STEPS);
    produce(model->stream, kit.scratch, value);
    CRITICAL_WAIT(model->stream);
    for (unsigned i = 0; i < 3; i++)
        model_launch(model, MODEL_BLOCKS, i);
}

/* The child runs the exit handlers, with no driver to run them on. */
SCENARIO(fork)
{
    struct model model = model_create(NULL);

    EACH_ROUND (value) {
        leave_work_held(&model, value);

        pid_t child = fork();
        if (child == 0)
            exit(cuCtxSynchronize() == CUDA_SUCCESS ? EXIT_FAILURE : EXIT_SUCCESS);
        EXPECT(produced());
        expect_success_of(child);
    }
    model_verify(&model);
}

/* A failed exec shows what a successful one would have left behind. */
SCENARIO(exec)
{
    struct model model = model_create(NULL);

    EACH_ROUND (value) {
        leave_work_held(&model, value);
        EXPECT_EQUAL(execl("/", "/", (char *)NULL), -1);
        EXPECT(produced());
    }
    leave_work_held(&model, -1);
    execlp("echo", "echo", "the new program ran", (char *)NULL);
    FAIL("cannot run echo");
}

SCENARIO(reset)
{
    for (int round = 0; round < 3; round++) {
        struct model model = model_create(round % 2 ? non_blocking_stream() : NULL);

        model_run(&model, STEPS);
        model_verify(&model);
        model_run(&model, STEPS);
        model_launch(&model, MODEL_BLOCKS, 1);
        CHECK(cuDevicePrimaryCtxReset(0));
        kit_start();
    }
}

/* As a plug-in would: it takes its kernels with it, and its handles to the driver and the shim. */
SCENARIO(dlclose)
{
    struct model model = model_create(NULL);
    const char *preload = getenv("LD_PRELOAD");

    EACH_ROUND (value) {
        void *libraries[] = {dlopen("libcuda.so.1", RTLD_NOW),
                             dlopen(preload && *preload ? preload : NULL, RTLD_NOW)};
        CUmodule module = gpu_load(&basic_image);

        model.mix = gpu_function(module, "mix");
        produce(NULL, kit.scratch, -1); /* Slipstream has forgotten how long it takes */
        leave_work_held(&model, value);
        for (size_t i = 0; i < COUNT_OF(libraries); i++)
            if (libraries[i])
                CHECK(dlclose(libraries[i]));
        CHECK(cuModuleUnload(module));
        EXPECT(produced());
        model_verify(&model);
    }
}

static struct model last_model;

static void check_at_exit(void)
{
    if (!produced())
        _exit(EXIT_FAILURE);
    model_verify(&last_model);
    puts("checked at exit");
}

/* The handler is registered before Slipstream's, so it runs after that, as destructors do. */
BARE_SCENARIO(exit)
{
    gpu_start();
    CHECK(atexit(check_at_exit));
    kit_start();
    last_model = model_create(NULL);
    for (int value = 1; value <= MOST_TRIES && produced(); value++)
        leave_work_held(&last_model, value);
}
