/* What the stand-in driver promises about itself. Only it is this predictable, so these scenarios
 * are not for a GPU. They read device memory directly, to see what has run without a wait. */
#include <stdio.h>

#include "harness/model.h"

/* Launches on the first stream, then works and waits on the second. Has the launch run? */
static bool is_reached(CUstream launched, CUstream waited, bool with_work)
{
    int *buffer = device_buffer();

    launch_fill(launched, buffer, 1, 0);
    EXPECT_HOST(buffer, 0);
    if (with_work)
        launch_fill(waited, kit.scratch, 0, 0);
    CHECK(cuStreamSynchronize(waited));

    bool reached = buffer[0] == 1;
    CHECK(cuCtxSynchronize());
    EXPECT_HOST(buffer, 1);
    return reached;
}

SCENARIO(stream_rules)
{
    CUstream blocking = blocking_stream(), non_blocking = non_blocking_stream();

    EXPECT(is_reached(blocking, blocking, false));
    EXPECT(is_reached(blocking, NULL, false));
    EXPECT(is_reached(CU_STREAM_PER_THREAD, NULL, false));
    EXPECT(is_reached(NULL, blocking, true));
    EXPECT(is_reached(NULL, CU_STREAM_PER_THREAD, true));
    EXPECT(!is_reached(NULL, blocking, false));
    EXPECT(!is_reached(blocking, CU_STREAM_PER_THREAD, true));
    EXPECT(!is_reached(non_blocking, NULL, true));
    EXPECT(!is_reached(NULL, non_blocking, true));
}

SCENARIO(event_rules)
{
    CUevent event = untimed_event();
    int *before = device_buffer(), *after = device_buffer();

    launch_fill(NULL, before, 1, 0);
    CHECK(cuEventRecord(event, NULL));
    launch_fill(NULL, after, 1, 0);
    EXPECT_EQUAL(cuEventQuery(event), CUDA_ERROR_NOT_READY);
    CHECK(cuEventSynchronize(event));
    EXPECT_HOST(before, 1);
    EXPECT_HOST(after, 0);
}

SCENARIO(copy_rules)
{
    int *device = device_buffer(), *earlier = device_buffer(), *pinned = pinned_buffer();
    int pageable[BLOCK_THREADS];

    set_buffer(pageable, 1);
    launch_fill(NULL, earlier, 1, 0);
    CHECK(cuMemcpyHtoD(ADDRESS(device), pageable, BUFFER_BYTES));
    set_buffer(pageable, -1);
    EXPECT_HOST(earlier, 1);
    EXPECT_HOST(device, 0);

    CHECK(cuMemcpyDtoHAsync(pinned, ADDRESS(device), BUFFER_BYTES, NULL));
    EXPECT_HOST(pinned, 0);
    CHECK(cuMemcpyDtoHAsync(pageable, ADDRESS(device), BUFFER_BYTES, NULL));
    EXPECT_HOST(pinned, 1);
    EXPECT_HOST(pageable, 1);
    EXPECT_EQUAL(cuMemcpyHtoD(ADDRESS(device + 1), pageable, BUFFER_BYTES),
                 CUDA_ERROR_INVALID_VALUE);
}

/* Prints the result of steps that nothing orders. */
SCENARIO(race)
{
    struct model model = model_create(NULL);

    for (unsigned operand = 1; operand <= 8; operand++)
        LAUNCH(model.mix, blocking_stream(), &model.cells, &operand);
    CHECK(cuCtxSynchronize());
    printf("%u\n", model.cells[0]);
}

SCENARIO(patches_apply_to_later_launches)
{
    struct model model = model_create(NULL);
    unsigned operand = 1;
    CUDA_KERNEL_NODE_PARAMS launch = {
        model.mix, 1,    1,   1, BLOCK_THREADS, 1, 1, 0, (void *[]){&model.cells, &operand},
        NULL,      NULL, NULL};
    CUgraph graph;
    CUgraphNode node;
    CUgraphExec exec;

    CHECK(cuGraphCreate(&graph, 0));
    CHECK(cuGraphAddKernelNode(&node, graph, NULL, 0, &launch));
    CHECK(cuGraphInstantiate(&exec, graph, 0));
    for (; operand <= 3; operand++) {
        CHECK(cuGraphExecKernelNodeSetParams(exec, node, &launch));
        CHECK(cuGraphLaunch(exec, NULL));
        model_account(&model, 1, operand);
    }
    CHECK(cuGraphDestroy(graph));
    EXPECT_EQUAL(cuGraphExecKernelNodeSetParams(exec, node, &launch), CUDA_ERROR_INVALID_VALUE);
    CHECK(cuGraphExecDestroy(exec));
    model_verify(&model);
}

static void query_during_capture(void *event)
{
    EXPECT_EQUAL(cuEventQuery(event), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

SCENARIO(capture_rules)
{
    CUstream stream = blocking_stream();
    CUevent event = untimed_event();
    CUgraph graph;

    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    on_other_thread(query_during_capture, event);
    EXPECT_EQUAL(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);

    CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    CHECK(cuEventQuery(event));
    EXPECT_EQUAL(cuEventRecord(event, NULL), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    EXPECT_EQUAL(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
}

SCENARIO(kernel_queries)
{
    CUlibrary library;
    CUkernel kernel;
    CUfunction function;
    CUmodule module;
    size_t offset, size;

    CHECK(cuLibraryLoadData(&library, printing_image.code, NULL, NULL, 0, NULL, NULL, 0));
    CHECK(cuLibraryGetKernel(&kernel, library, "print_lines"));
    CHECK(cuKernelGetFunction(&function, kernel));
    EXPECT_EQUAL(cuKernelGetFunction(&function, (CUkernel)function), CUDA_ERROR_INVALID_HANDLE);
    EXPECT_EQUAL(cuFuncGetModule(&module, (CUfunction)kernel), CUDA_ERROR_INVALID_HANDLE);

    CHECK(cuFuncGetParamInfo(function, 1, &offset, &size));
    EXPECT(offset == sizeof(int) && size == sizeof(int));
    EXPECT_EQUAL(cuFuncGetParamInfo(function, 2, &offset, &size), CUDA_ERROR_INVALID_VALUE);

    CHECK(cuFuncGetModule(&module, function));
    EXPECT_EQUAL(cuModuleGetGlobal(NULL, &size, module, "vprintf"), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(cuModuleGetGlobal(NULL, &size, kit.module, "vprintf"), CUDA_ERROR_NOT_FOUND);
}

/* Prints over 2 MB with a single wait. */
SCENARIO(ring_overflows)
{
    LAUNCH(gpu_function(gpu_load(&printing_image), "print_lines"), NULL, &(int){0}, &(int){8000});
    CHECK(cuCtxSynchronize());
}

static void call_driver(void *unused)
{
    (void)unused;
    cuCtxSynchronize();
}

SCENARIO(call_from_host_function)
{
    CHECK(cuLaunchHostFunc(NULL, call_driver, NULL));
    CHECK(cuCtxSynchronize());
}
