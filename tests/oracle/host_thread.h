/* Runs one thread of a generated kernel on the host, and records its accesses. */
#ifndef ORACLE_HOST_THREAD_H
#define ORACLE_HOST_THREAD_H

#include "launch.h"

constexpr unsigned SHORT_ITERATION_LIMIT = 400;

typedef void host_kernel(const struct arguments *arguments);

enum thread_status {
    THREAD_FINISHED,
    THREAD_TIMED_OUT,
    THREAD_UNDEFINED, /* the compiler may assume that this thread does not exist */
};

struct thread_trace {
    enum thread_status status;
    const struct observed_access *accesses; /* valid until the next thread runs */
    size_t access_count;
};

/* Counts the iterations of all loops together. Records only the first few thousand accesses. */
struct thread_trace run_thread(host_kernel *kernel, const struct launch *launch,
                               struct dimensions block_index, struct dimensions thread_index,
                               unsigned iteration_limit);

/* Converts a row-major index to coordinates within `extent`. */
struct dimensions get_coordinates(struct dimensions extent, uint64_t index);

/* The rest is for the generated code, which is in a shared object. */
#pragma GCC visibility push(default)

extern struct host_thread {
    struct dimensions grid, block, block_index, thread_index;
} host_thread;

/* Records an access to element `index` of `pointer`, and returns the element's value. */
uint64_t record_access(const void *pointer, uint64_t index, unsigned size, bool is_write);

/* These three end the thread if it cannot continue. */
void require_defined(bool is_defined);
void count_iteration(void);
void switch_to_adjacent_thread(void);

unsigned get_lane_index(void);

#pragma GCC visibility pop

#endif
