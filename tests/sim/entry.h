/* What every entry point does on its way in and out. One lock covers the whole driver. */
#ifndef SIM_ENTRY_H
#define SIM_ENTRY_H

/* Declares every version of every entry point under its exported name. */
#define __CUDA_API_VERSION_INTERNAL
#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <pthread.h>
#include <stdbool.h>

enum { SIM_DRIVER_VERSION = 13000 };

enum entry_flags {
    NEEDS_NOTHING = 0,
    NEEDS_INIT = 1,
    NEEDS_CONTEXT = 2 | NEEDS_INIT, /* a current one that is alive and has not faulted */
    PER_THREAD_VARIANT = 4,
    UNLOGGED = 8,
    UNLOCKED = 16, /* reads only thread-local state, so it never waits for another call */
};

struct entry_point {
    const char *symbol;
    void (*address)(void);
};

extern pthread_mutex_t driver_lock;

CUresult entry_begin(const struct entry_point *entry, unsigned flags);
void entry_end(const CUresult *unused);

/* Whether the call in progress takes stream 0 to mean the per-thread stream. */
bool entry_is_per_thread(void);

/* Adds a line to the file named by SIM_LOG. */
void entry_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Makes any CUDA call from this thread, which is the driver's own, end the process. */
void entry_forbid_thread(void);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        CUresult tried = (call);                                                                   \
        if (tried != CUDA_SUCCESS)                                                                 \
            return tried;                                                                          \
    } while (0)

/* Opens an entry point: lists it for the resolver and holds the lock until it returns. */
#define ENTER(name, flags)                                                                         \
    static const struct entry_point this_entry                                                     \
        __attribute__((used, section("sim_entries"))) = {#name, (void (*)(void))(name)};           \
    const CUresult entered __attribute__((cleanup(entry_end))) = entry_begin(&this_entry, flags);  \
    TRY(entered)

/* Defines an entry point and its per-thread variant. Both return `call`. */
#define STREAM_ENTRY(name, suffix, parameters, call)                                               \
    CUresult name parameters                                                                       \
    {                                                                                              \
        ENTER(name, NEEDS_INIT);                                                                   \
        return call;                                                                               \
    }                                                                                              \
    CUresult name##suffix parameters                                                               \
    {                                                                                              \
        ENTER(name##suffix, NEEDS_INIT | PER_THREAD_VARIANT);                                      \
        return call;                                                                               \
    }

#endif
