#include "recorder.h"

#include "costs.h"
#include "subjects.h"
#include "trace_buffer.h"

#include <pthread.h>
#include <sched.h>

bool is_recording;

static struct {
    pthread_mutex_t mutex;
    atomic_bool is_closed;
} recorder = {.mutex = PTHREAD_MUTEX_INITIALIZER};

/* Such a call is nothing but the wait within it, which has been recorded. */
static bool repeats_wait(const struct span *span)
{
    static thread_local nanos wait_start_time;

    if (span->kind == SPAN_WAIT)
        wait_start_time = span->start_time;
    return span->kind == SPAN_WAIT_CALL && span->start_time == wait_start_time;
}

void recorder_add(const struct span *span)
{
    if (repeats_wait(span))
        return;

    struct subject *subject = span->subject ? span->subject : &subjects;
    nanos end_time = get_time();

    pthread_mutex_lock(&recorder.mutex);
    if (!recorder.is_closed) {
        costs_add(span, subject, end_time);
        if (process.settings.trace)
            trace_buffer_add(span, subject, end_time);
    }
    pthread_mutex_unlock(&recorder.mutex);
}

struct subject *recorder_get_kernel_subject(const char *symbol, enum policy_sync sync)
{
    pthread_mutex_lock(&recorder.mutex);

    struct subject *subject = recorder.is_closed ? nullptr : subject_get_for_kernel(symbol, sync);

    pthread_mutex_unlock(&recorder.mutex);
    return subject;
}

struct subject *recorder_get_algorithm_subject(const struct algorithm *algorithm)
{
    pthread_mutex_lock(&recorder.mutex);

    struct subject *subject = recorder.is_closed ? nullptr : subject_get_for_algorithm(algorithm);

    pthread_mutex_unlock(&recorder.mutex);
    return subject;
}

bool recorder_lock(void)
{
    pthread_mutex_lock(&recorder.mutex);
    if (!recorder.is_closed)
        return true;
    pthread_mutex_unlock(&recorder.mutex);
    return false;
}

void recorder_unlock(void)
{
    pthread_mutex_unlock(&recorder.mutex);
}

void recorder_close(nanos deadline)
{
    bool is_locked;

    while (!(is_locked = pthread_mutex_trylock(&recorder.mutex) == 0) && get_time() < deadline)
        sched_yield();
    recorder.is_closed = true;
    if (is_locked)
        pthread_mutex_unlock(&recorder.mutex);
}
