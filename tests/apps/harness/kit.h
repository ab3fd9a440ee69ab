/* The parts that scenarios are made of. A buffer holds one int for each thread of a block. */
#ifndef APPS_KIT_H
#define APPS_KIT_H

#include <sys/types.h>
#include <time.h>

#include "gpu.h"
#include "scenario.h"

enum {
    BUFFER_BYTES = BLOCK_THREADS * sizeof(int),
    /* Long enough to lose any race, and too short for Slipstream to call the kernel slow. */
    SLOW_US = 250,
    /* Long enough for Slipstream to stop counting another thread's use of a stream. */
    QUIET_US = 4000,
    WARM_UP_WAITS = 40,
    ROUNDS = 12,
    MIB = 1 << 20,
};

#define ADDRESS(pointer) ((CUdeviceptr)(pointer))

extern struct kit {
    CUcontext context;
    CUmodule module; /* of kernels/basic.c */
    CUfunction fill, relay, fill_witnessed;
    int *scratch; /* a device buffer whose contents never matter */
} kit;

/* Starts CUDA and fills in the kit; again after a reset. */
void kit_start(void);

/* Makes `context` current, and fills in the kit with objects of that context. */
void kit_attach(CUcontext context);
CUfunction basic_kernel(const char *name);

void *device_memory(size_t size);
int *device_buffer(void);
int *pinned_buffer(void);
CUstream blocking_stream(void);
CUstream non_blocking_stream(void);
CUevent untimed_event(void);

/* Makes one stream's later work wait for another's earlier work. */
void chain(CUstream earlier, CUstream later);

void launch_fill(CUstream stream, int *out, int value, unsigned delay_us);
void launch_relay(CUstream stream, int *out, const int *in, unsigned delay_us);

/* Launches and waits until Slipstream has had every chance to start skipping. */
void warm_up(CUstream stream);

void set_buffer(int *host, int value);

/* Copies device memory to the host through this stream, and waits for it. */
void download(CUstream stream, void *host, const void *device, size_t size);

void expect_host_at(const char *file, int line, const volatile int *host, int value);
void expect_device_at(const char *file, int line, CUstream stream, const int *device, int value);
#define EXPECT_HOST(host, value) expect_host_at(__FILE__, __LINE__, host, value)
#define EXPECT_DEVICE(stream, device, value)                                                       \
    expect_device_at(__FILE__, __LINE__, stream, device, value)

/* Runs a function on a new thread that has the kit's context, and joins it. */
void on_other_thread(void (*run)(void *), void *argument);

/* Waits for a child process, which has to exit with status 0. */
void expect_success_of(pid_t child);

/* Slipstream skips nothing while a second thread has lately used a stream. */
void let_threads_go_quiet(void);

long long microseconds_of(struct timespec time);

/* The monotonic clock, read in a way that Slipstream cannot notice. */
long long unnoticed_time_us(void);

/* Spins on that clock. */
void pause_for(long long microseconds);

/* A pause that Slipstream sees: advances the counted clock if that is loaded, or else spins. */
void pause_host(long long microseconds);

/* Reads a word that a kernel or another process may be writing. */
int peek(const int *word);

/* Waits for a word to take a value, with no call that Slipstream could notice. */
void spin_until(const int *word, int value);

#endif
