/* One piece of device work, as a stream or a graph holds it. */
#ifndef SIM_WORK_H
#define SIM_WORK_H

#include "entry.h"
#include "image.h"

enum work_kind { WORK_MARKER, WORK_KERNEL, WORK_COPY, WORK_MEMSET, WORK_HOST };

/* One end of a copy. */
struct region {
    char *start;
    size_t row_pitch, slice_pitch;
};

struct copy {
    struct region to, from;
    size_t width, height, depth;
};

struct host_call {
    CUhostFn function; /* either this or the callback */
    CUstreamCallback callback;
    CUstream stream;
    void *data;
};

struct work {
    enum work_kind kind;
    void *bytes; /* owned: a kernel's arguments, or the staged source of a copy */
    size_t byte_count;
    uint64_t cost_ms; /* added to the time that later events record */
    union {
        struct {
            CUevent event; /* to be given the time, if not NULL */
            uint64_t recording;
        } marker;
        struct {
            const struct sim_kernel *code;
            struct sim_thread thread; /* the next to run */
            unsigned grid_width;
        } kernel;
        struct copy copy;
        CUDA_MEMSET_NODE_PARAMS memset;
        struct host_call host;
    };
};

struct work work_clone(const struct work *work);
void work_release(struct work *work);
const char *work_name(const struct work *work);

/* Returns false if the work has not finished, and must be run again. */
bool work_run(struct work *work, CUcontext context);

#endif
