#include "kit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SPIN_LIMIT_US = 20000000, SMALL_COPIES = 300 };

struct kit kit;

void kit_start(void)
{
    kit_attach(gpu_start());
}

void kit_attach(CUcontext context)
{
    CHECK(cuCtxSetCurrent(context));
    kit.context = context;
    kit.module = gpu_load(&basic_image);
    kit.fill = basic_kernel("fill");
    kit.relay = basic_kernel("relay");
    kit.fill_witnessed = basic_kernel("fill_witnessed");
    kit.scratch = device_buffer();
}

CUfunction basic_kernel(const char *name)
{
    return gpu_function(kit.module, name);
}

void *device_memory(size_t size)
{
    CUdeviceptr address;
    CHECK(cuMemAlloc(&address, size));
    return (void *)address;
}

int *device_buffer(void)
{
    return device_memory(BUFFER_BYTES);
}

/* With unified addressing, the device knows this memory by the same address. */
int *pinned_buffer(void)
{
    void *buffer;
    CHECK(cuMemAllocHost(&buffer, BUFFER_BYTES));
    set_buffer(buffer, 0);
    return buffer;
}

static CUstream create_stream(unsigned flags)
{
    CUstream stream;
    CHECK(cuStreamCreate(&stream, flags));
    return stream;
}

CUstream blocking_stream(void)
{
    return create_stream(CU_STREAM_DEFAULT);
}

CUstream non_blocking_stream(void)
{
    return create_stream(CU_STREAM_NON_BLOCKING);
}

CUevent untimed_event(void)
{
    CUevent event;
    CHECK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    return event;
}

void chain(CUstream earlier, CUstream later)
{
    CUevent event = untimed_event();
    CHECK(cuEventRecord(event, earlier));
    CHECK(cuStreamWaitEvent(later, event, 0));
    CHECK(cuEventDestroy(event));
}

void launch_fill(CUstream stream, int *out, int value, unsigned delay_us)
{
    LAUNCH(kit.fill, stream, &out, &value, &delay_us);
}

void launch_relay(CUstream stream, int *out, const int *in, unsigned delay_us)
{
    LAUNCH(kit.relay, stream, &out, &in, &delay_us);
}

void warm_up(CUstream stream)
{
    for (int i = 0; i < WARM_UP_WAITS; i++) {
        launch_fill(stream, kit.scratch, i, 0);
        CHECK(cuStreamSynchronize(stream));
    }
}

/* Every program has this one. Put before another scenario, it makes Slipstream carry that one's
 * small copies in kernels of its own. */
SCENARIO(many_small_copies)
{
    for (int value = 0, result; value < SMALL_COPIES; value++) {
        launch_fill(NULL, kit.scratch, value, 0);
        CHECK(cuMemcpyDtoH(&result, ADDRESS(kit.scratch), sizeof result));
        EXPECT_EQUAL(result, value);
    }
}

void set_buffer(int *host, int value)
{
    for (int i = 0; i < BLOCK_THREADS; i++)
        host[i] = value;
}

void download(CUstream stream, void *host, const void *device, size_t size)
{
    CHECK(cuMemcpyDtoHAsync(host, ADDRESS(device), size, stream));
    CHECK(cuStreamSynchronize(stream));
}

void expect_host_at(const char *file, int line, const volatile int *host, int value)
{
    for (int i = 0; i < BLOCK_THREADS; i++)
        expect_equal_at(file, line, "the buffer's value", host[i], value);
}

void expect_device_at(const char *file, int line, CUstream stream, const int *device, int value)
{
    int host[BLOCK_THREADS];
    download(stream, host, device, sizeof host);
    expect_host_at(file, line, host, value);
}

struct errand {
    void (*run)(void *);
    void *argument;
};

static void *run_errand(void *data)
{
    const struct errand *errand = data;
    CHECK(cuCtxSetCurrent(kit.context));
    errand->run(errand->argument);
    return NULL;
}

void on_other_thread(void (*run)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run_errand, &(struct errand){run, argument}));
    CHECK(pthread_join(thread, NULL));
}

void expect_success_of(pid_t child)
{
    int status;

    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    EXPECT_EQUAL(status, 0);
}

void let_threads_go_quiet(void)
{
    usleep(QUIET_US);
}

long long microseconds_of(struct timespec time)
{
    return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

long long unnoticed_time_us(void)
{
    static int (*_Atomic read_clock)(clockid_t, struct timespec *);
    struct timespec now;

    /* An explicit version skips interposers, which are unversioned. dlopen is not safe in a
     * .preinit_array function. */
    if (!read_clock)
        read_clock = dlvsym(RTLD_DEFAULT, "clock_gettime", "GLIBC_2.17");
    read_clock(CLOCK_MONOTONIC, &now);
    return microseconds_of(now);
}

void pause_for(long long microseconds)
{
    for (long long end = unnoticed_time_us() + microseconds; unnoticed_time_us() < end;)
        continue;
}

void pause_host(long long microseconds)
{
    static void (*_Atomic advance_clock)(long long);
    static _Atomic bool is_resolved;

    if (!is_resolved)
        advance_clock = (void (*)(long long))dlsym(RTLD_DEFAULT, "advance_counted_clock");
    is_resolved = true;
    if (advance_clock)
        advance_clock(microseconds);
    else
        pause_for(microseconds);
}

int peek(const int *word)
{
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

void spin_until(const int *word, int value)
{
    for (long long start = unnoticed_time_us(); peek(word) != value; sched_yield())
        if (unnoticed_time_us() - start > SPIN_LIMIT_US)
            FAIL("gave up waiting for the value %d; it is still %d", value, peek(word));
}
