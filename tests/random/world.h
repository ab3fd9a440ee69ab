/* A running program's part in one context: its CUDA objects, and the host's own reckoning of what
 * they hold. */
#ifndef RANDOM_WORLD_H
#define RANDOM_WORLD_H

#include <stddef.h>

#include "harness/gpu.h"
#include "order.h"

enum { MOST_BLOCKS = 2, CELLS = MOST_BLOCKS * BLOCK_THREADS };
enum kernel {
    STIR_IN,
    STIR_INVERSE,
    STIR_BOXED,
    STIR_THROUGH,
    STIR_BIASED,
    STIR_SCATTERED,
    KERNELS
};

struct buffer {
    enum memory memory;
    unsigned *cells;
    unsigned expected[CELLS];
    bool is_in_table;
    unsigned kernel_version, kernel_operand; /* of the last kernel that wrote it */
};

struct world {
    const struct program *program;
    struct world *all_worlds; /* of this program, one for each context */
    CUcontext context;
    CUmodule module;
    struct order order;
    struct buffer buffers[BUFFERS];
    CUstream streams[PLACE_COUNT];
    CUcontext second_context;
    CUfunction kernels[KERNELS];
    unsigned **table; /* on the device: the address of each buffer, then an index of 0 */
    int *witnesses;   /* pinned: the operand of the last kernel that ran on each buffer */
    struct host_call *host_calls;
    bool on_helper, helper_must_end;
    unsigned operand; /* new for each step */
    uint64_t digest;  /* of everything that was checked */
};

/* Takes the next choice out of a step's form. */
static inline unsigned choose(unsigned *form, unsigned count)
{
    unsigned choice = *form % count;

    *form /= count;
    return choice;
}

static inline CUdeviceptr address_of(const void *pointer)
{
    return (CUdeviceptr)pointer;
}

/* buffers.c */
bool is_on_device(const struct buffer *buffer);
bool is_on_host(const struct buffer *buffer);
void buffer_allocate(struct world *world, int index, enum memory memory, unsigned form);
void buffer_free(struct world *world, int index, enum remedy remedy);
void buffer_expect(struct world *world, int index);

/* streams.c */
enum place place_for(const struct world *world, enum place wanted);
CUstream stream_at(struct world *world, enum place place);
void stream_destroy(struct world *world, enum place place);
void streams_close(struct world *world);
void wait_for(struct world *world, enum place place);
void wait_for_context(struct world *world);

struct event {
    CUevent handle;
    struct versions covered;
};
struct event event_record(struct world *world, enum place place, unsigned flags);

/* work.c: these order themselves behind whatever they would race with. */
void submit_launch(struct world *world, const struct step *step);
void submit_graph(struct world *world, const struct step *step);
void submit_fill(struct world *world, const struct step *step);
void submit_copy(struct world *world, const struct step *step);
void submit_host_function(struct world *world, const struct step *step);
void host_calls_release(struct world *world);

/* peers.c: steps that involve a second context. */
void submit_peer_copy(struct world *world, const struct step *step);
void submit_peer_launch(struct world *world, const struct step *step);
void reallocate_from_peer(struct world *world, const struct step *step);
void wait_from_peer(struct world *world, const struct step *step);

/* remedies.c */
void apply_remedy(struct world *world, enum remedy remedy, enum place source, enum place place);
void make_safe(struct world *world, enum place place, int written, int read, enum remedy remedy);

/* actions.c */
void perform(struct world *world, const struct step *step);

/* run.c: returns the digest. A wrong value or an error ends the process. */
uint64_t run_program(const struct program *program, const CUcontext *contexts);

#endif
