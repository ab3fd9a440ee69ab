/* A kernel faults behind a wait. A program that sees the error says so, and ends with status 3. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/kit.h"

enum { EXIT_FAULT_SEEN = 3 };

static void notice(const char *call, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return;
    printf("%s reported the fault\n", call);
    EXPECT_EQUAL(cuCtxSynchronize(), result);
    exit(EXIT_FAULT_SEEN);
}

static void fault_and_wait(void)
{
    CUfunction fault_if = basic_kernel("fault_if");

    for (int i = 0; i <= WARM_UP_WAITS; i++) {
        int is_last = i == WARM_UP_WAITS;
        /* The first launch is slow too: a wait is kept behind an argument larger than any before.
         */
        LAUNCH(fault_if, NULL, &is_last, &(unsigned){is_last || i == 0 ? SLOW_US : 0});
        notice("the wait", cuStreamSynchronize(NULL));
    }
}

SCENARIO(then_download)
{
    int value;

    fault_and_wait();
    notice("the download", cuMemcpyDtoH(&value, ADDRESS(kit.scratch), sizeof value));
}

/* By the last step, the kernel and the download are replayed as one graph. */
SCENARIO(in_a_loop_of_downloads)
{
    enum { STEPS = 400 };
    CUfunction fault_if = basic_kernel("fault_if");

    for (int step = 1, value; step <= STEPS; step++) {
        LAUNCH(fault_if, NULL, &(int){step == STEPS}, &(unsigned){0});
        notice("the download", cuMemcpyDtoH(&value, ADDRESS(kit.scratch), sizeof value));
    }
}

SCENARIO(then_query)
{
    fault_and_wait();
    notice("the query", cuStreamQuery(NULL));
}

SCENARIO(then_print)
{
    fault_and_wait();
    puts("success");
    fflush(stdout);
}

SCENARIO(then_return)
{
    fault_and_wait();
}

SCENARIO(then_exit_at_once)
{
    fault_and_wait();
    _exit(EXIT_SUCCESS);
}

SCENARIO(then_exec)
{
    fault_and_wait();
    execlp("echo", "echo", "success", (char *)NULL);
    FAIL("cannot run echo");
}

/* What the runtime does on the way out. It does not look at the result. */
SCENARIO(then_release_context)
{
    fault_and_wait();
    cuDevicePrimaryCtxRelease(0);
}

SCENARIO(then_free_and_print)
{
    fault_and_wait();
    cuMemFree(ADDRESS(kit.scratch));
    cuDevicePrimaryCtxRelease(0);
    puts("success");
    fflush(stdout);
}

/* The test creates this file, and checks that its content survives. */
#define CHECKPOINT "checkpoint"

static void download_unchecked(void)
{
    cuMemcpyDtoH(&(int){0}, ADDRESS(kit.scratch), sizeof(int));
}

/* The query drains, so the wait is real and returns the error. */
static void wait_unchecked(void)
{
    cuStreamQuery(NULL);
    cuCtxSynchronize();
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);

    EXPECT(file);
    return file;
}

static void save_checkpoint(FILE *file)
{
    fputs("invalid state", file);
    fclose(file);
}

SCENARIO(then_open_checkpoint)
{
    fault_and_wait();

    FILE *file = open_file(CHECKPOINT, "w");

    notice("the download", cuMemcpyDtoH(&(int){0}, ADDRESS(kit.scratch), sizeof(int)));
    save_checkpoint(file);
}

SCENARIO(then_download_and_save)
{
    fault_and_wait();
    download_unchecked();
    save_checkpoint(open_file(CHECKPOINT, "w"));
}

SCENARIO(then_wait_and_write_stream)
{
    FILE *file = open_file(CHECKPOINT, "r+");

    fault_and_wait();
    wait_unchecked();
    save_checkpoint(file);
}

SCENARIO(then_wait_and_write_descriptor)
{
    int descriptor = open(CHECKPOINT, O_WRONLY);

    fault_and_wait();
    wait_unchecked();
    EXPECT_EQUAL(syscall(SYS_write, descriptor, "x", 1), 1);
}

SCENARIO(then_wait_and_map)
{
    int descriptor = open(CHECKPOINT, O_RDWR);

    fault_and_wait();
    wait_unchecked();

    char *content = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, descriptor, 0);

    EXPECT(content != MAP_FAILED);
    *content = 'x';
}

SCENARIO(then_reset_and_remove)
{
    fault_and_wait();
    wait_unchecked();
    cuDevicePrimaryCtxReset(0);
    CHECK(remove(CHECKPOINT));
}

SCENARIO(then_diagnose)
{
    FILE *log = open_file("log", "w");

    fputs("before the fault\n", log);
    fault_and_wait();
    download_unchecked();
    fclose(open_file("log", "r"));
    perror("diagnosis");
    fputs("diagnosis\n", stderr);
    EXPECT_EQUAL(write(STDOUT_FILENO, "diagnosis\n", 10), 10);
    CHECK(fflush(log));
    CHECK(fclose(log));
    exit(EXIT_FAULT_SEEN);
}

SCENARIO(then_print_with_buffered_log)
{
    FILE *log = open_file("log", "w");

    fputs("before the fault\n", log);
    fault_and_wait();
    puts("success");
    fclose(log);
}

SCENARIO(then_abort)
{
    fault_and_wait();
    abort();
}

SCENARIO(then_exit_by_system_call)
{
    fault_and_wait();
    syscall(SYS_exit_group, EXIT_SUCCESS);
}

/* No wait is deferred. Buffered launches meet the error when the reset submits them. */
SCENARIO(reset_after_unobserved_fault)
{
    enum { LAUNCH_COUNT = 10 };
    CUfunction fault_if = basic_kernel("fault_if");

    for (int i = 0; i < LAUNCH_COUNT; i++) {
        void *arguments[] = {&(int){i == LAUNCH_COUNT - 2}, &(unsigned){0}};

        cuLaunchKernel(fault_if, 1, 1, 1, BLOCK_THREADS, 1, 1, 0, NULL, arguments, NULL);
    }
    CHECK(cuDevicePrimaryCtxReset(0));
    kit_start();
    warm_up(NULL);
}

/* The mock driver injects the error. */
SCENARIO(query_fails)
{
    EXPECT(cuStreamQuery(NULL) != CUDA_SUCCESS);
}

/* The wait behind a kernel's first launch is real. The pool has a block for the next request. */
SCENARIO(stays_failed)
{
    CHECK(cuMemFree(ADDRESS(device_buffer())));
    LAUNCH(basic_kernel("fault_if"), NULL, &(int){1}, &(unsigned){0});

    CUresult fault = cuStreamSynchronize(NULL);
    EXPECT(fault != CUDA_SUCCESS);
    EXPECT_EQUAL(cuMemAlloc(&(CUdeviceptr){0}, BUFFER_BYTES), fault);
}

/* With nothing owed, a wait for an event goes straight to the driver. */
SCENARIO(stays_failed_after_event)
{
    CUevent event = untimed_event();

    CHECK(cuMemFree(ADDRESS(device_buffer())));
    CHECK(cuEventSynchronize(event));
    LAUNCH(basic_kernel("fault_if"), NULL, &(int){1}, &(unsigned){SLOW_US});
    cuEventRecord(event, NULL);

    CUresult fault = cuEventSynchronize(event);
    EXPECT(fault != CUDA_SUCCESS);
    EXPECT_EQUAL(cuMemAlloc(&(CUdeviceptr){0}, BUFFER_BYTES), fault);
}
