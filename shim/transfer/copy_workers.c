#include "copy_workers.h"

#include "base/background.h"
#include "base/cpus.h"
#include "base/tuning.h"

#include <emmintrin.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

#define PAGE_BYTES ((uintptr_t)4096)
#define STRIPE_BYTES (4 * PAGE_BYTES)

struct copy_job {
    struct transfer transfer;
    char *slot;
    size_t piece_size;
};

static struct {
    /* A thread reads the job after it has claimed a piece, and the job lasts until that is done. */
    struct copy_job job;
    atomic_uint unclaimed_count, unfinished_count;
    atomic_uint is_acquired; /* a futex */
    _Atomic nanos spin_end_time;
    nanos release_time;
    bool are_faults_handled, is_in_run;
    unsigned thread_count; /* with the caller's */
} workers;

static void stream_line(char *to, const char *from)
{
    for (size_t i = 0; i < CACHE_LINE_BYTES / sizeof(__m128i); i++)
        _mm_stream_si128((__m128i *)to + i, _mm_loadu_si128((const __m128i *)from + i));
}

/* The GPU is slow to read lines that a CPU has cached. Several pages at once keep as many of the
 * CPU's prefetchers busy. The caller adds the store fence. */
static void copy_past_caches(char *slot, const char *from, size_t size)
{
    size_t whole = (uintptr_t)slot % CACHE_LINE_BYTES ? 0 : size - size % STRIPE_BYTES;

    for (size_t stripe = 0; stripe < whole; stripe += STRIPE_BYTES)
        for (size_t line = stripe; line < stripe + PAGE_BYTES; line += CACHE_LINE_BYTES)
            for (size_t offset = line; offset < stripe + STRIPE_BYTES; offset += PAGE_BYTES)
                stream_line(slot + offset, from + offset);
    memcpy(slot + whole, from + whole, size - whole);
}

/* Bytes that are consecutive in the program's memory. */
struct host_range {
    char *start;
    size_t size;
};

/* Returns the range from `offset` of the copy to the end of its row, or to `end`. */
static struct host_range get_host_range(const struct transfer *transfer, size_t offset, size_t end)
{
    size_t row_size = transfer->host_pitch == transfer->width
                          ? SIZE_MAX
                          : transfer->width - offset % transfer->width;

    return (struct host_range){transfer->host +
                                   transfer_get_distance(transfer, transfer->host_pitch, offset),
                               end - offset < row_size ? end - offset : row_size};
}

static void copy_piece(const struct copy_job *job, size_t offset)
{
    const struct transfer *transfer = &job->transfer;
    size_t end =
        transfer->size - offset < job->piece_size ? transfer->size : offset + job->piece_size;

    while (offset < end) {
        struct host_range range = get_host_range(transfer, offset, end);

        if (transfer->direction == DEVICE_TO_HOST)
            memcpy(range.start, job->slot + offset, range.size);
        else
            copy_past_caches(job->slot + offset, range.start, range.size);
        offset += range.size;
    }
    _mm_sfence();
}

static void copy_or_yield(void)
{
    unsigned remaining = workers.unclaimed_count;

    if (!remaining) {
        sched_yield();
    } else if (atomic_compare_exchange_weak(&workers.unclaimed_count, &remaining, remaining - 1)) {
        copy_piece(&workers.job, (remaining - 1) * workers.job.piece_size);
        workers.unfinished_count--;
    }
}

static void run_worker(void)
{
    for (;;) {
        futex_wait(&workers.is_acquired, false, 0);
        while (workers.is_acquired || get_time() < workers.spin_end_time)
            copy_or_yield();
    }
}

static void start_threads(void)
{
    unsigned cpu_count = count_available_cpus();

    workers.thread_count = 1;
    while (workers.thread_count < cpu_count && workers.thread_count < MAX_COPY_THREADS &&
           background_start(run_worker))
        workers.thread_count++;
}

bool copy_workers_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start_threads);
    return workers.thread_count > 1;
}

static bool is_handled(int signal_number)
{
    struct sigaction action;

    return sigaction(signal_number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL;
}

bool copy_workers_acquire(void)
{
    if (atomic_exchange(&workers.is_acquired, true))
        return false;
    workers.are_faults_handled = is_handled(SIGSEGV) || is_handled(SIGBUS);
    workers.is_in_run = get_time() - workers.release_time < WORKER_SPIN_TIME;
    futex_wake_all(&workers.is_acquired);
    return true;
}

void copy_workers_release(void)
{
    workers.release_time = get_time();
    workers.spin_end_time = workers.is_in_run ? workers.release_time + WORKER_SPIN_TIME : 0;
    workers.is_acquired = false;
}

/* A program's handler expects a page fault on the thread that asked for the copy. */
static void touch_pages(const struct transfer *transfer)
{
    for (size_t offset = 0; offset < transfer->size;) {
        struct host_range range = get_host_range(transfer, offset, transfer->size);
        size_t page_size = PAGE_BYTES - (uintptr_t)range.start % PAGE_BYTES;
        volatile char *byte = range.start;

        if (transfer->direction == DEVICE_TO_HOST)
            *byte = 0;
        else
            (void)*byte;
        offset += range.size < page_size ? range.size : page_size;
    }
}

/* A short chunk still has a piece for each thread. Whole stripes keep the pieces aligned. */
static size_t get_piece_size(size_t chunk_size)
{
    size_t size = ((chunk_size - 1) / (workers.thread_count * STRIPE_BYTES) + 1) * STRIPE_BYTES;

    return size < COPY_PIECE_BYTES ? size : COPY_PIECE_BYTES;
}

void copy_workers_run(const struct transfer *transfer, char *slot)
{
    size_t piece_size = get_piece_size(transfer->size);
    unsigned piece_count = (transfer->size - 1) / piece_size + 1;

    workers.job = (struct copy_job){*transfer, slot, piece_size};
    if (workers.are_faults_handled)
        touch_pages(transfer);
    workers.unfinished_count = piece_count;
    workers.unclaimed_count = piece_count;
    while (workers.unfinished_count)
        copy_or_yield();
}
