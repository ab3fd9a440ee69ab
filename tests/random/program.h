/* A random program: loops of steps. A step says what it wants done, and which kind of wait to use
 * if that would be a race. So every program is race-free, and stays so when steps are removed. */
#ifndef RANDOM_PROGRAM_H
#define RANDOM_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
/* The first row occurs in long loops too. The last involves a second context. */
#define ACTIONS(X) \
    X(launch) X(fill) X(copy) X(wait) X(check) X(reallocate) \
    X(overwrite) X(host_function) X(capture) X(observe) X(query) X(time) X(replace_stream) \
    X(end_thread) X(share) \
    X(peer_copy) X(peer_launch) X(peer_free) X(peer_wait)

#define REMEDIES(X) \
    X(stream_wait) X(context_wait) X(event_chain) X(event_wait) X(polling) \
    X(default_stream_wait) X(default_stream_kernel) X(free) X(download) X(upload)

#define MEMORIES(X) X(device) X(pitched) X(pageable) X(pinned) X(registered) X(managed)

/* The streams. `own` is the per-thread stream of whichever thread runs the step. */
#define PLACES(X) \
    X(legacy) X(own) X(blocking_1) X(blocking_2) X(non_blocking_1) X(non_blocking_2) \
    X(second_device) X(own_of_helper)
/* clang-format on */

#define AS_ACTION(name) ACTION_##name,
#define AS_REMEDY(name) REMEDY_##name,
#define AS_MEMORY(name) MEMORY_##name,
#define AS_PLACE(name) PLACE_##name,
enum action { ACTIONS(AS_ACTION) ACTION_COUNT };
enum remedy { REMEDIES(AS_REMEDY) REMEDY_COUNT };
enum memory { MEMORIES(AS_MEMORY) MEMORY_COUNT };
enum place { PLACES(AS_PLACE) PLACE_COUNT };

enum { NAMED_BUFFERS = 6, MOST_LOOPS = 8, MOST_STEPS = 8, MAX_CONTEXTS = 8 };

struct step {
    enum action action;
    enum place place;
    enum remedy remedy;
    int to, from;         /* buffers */
    unsigned form;        /* picks among the calls, sizes and offsets that the action can use */
    unsigned peer_offset; /* from the index of the step's context to that of the second one */
};

struct loop {
    unsigned repeats;
    bool on_helper;    /* runs on a second thread, while the first waits */
    bool rests;        /* pauses first, until Slipstream no longer counts two threads */
    bool waits_always; /* waits after every launch, as old programs do */
    unsigned context_index;
    bool rotates; /* each repeat runs in the next context */
    int step_count;
    struct step steps[MOST_STEPS];
};

struct program {
    unsigned seed;
    enum memory memories[NAMED_BUFFERS];
    bool kernels_reach_host; /* otherwise host memory is only ever the end of a copy */
    bool is_witnessed;       /* kernels report when they have really run */
    int loop_count;
    struct loop loops[MOST_LOOPS];
};

/* What the command line asks for. */
extern struct options {
    unsigned per_process;   /* how many programs share a process */
    unsigned threads;       /* how many run at once */
    unsigned context_count; /* how many contexts each program uses */
    bool peer_access;       /* kernels also use the memory of other devices */
    bool moved_copies;      /* rely on no more order than copy_stream keeps */
    bool independent;       /* long loops keep each buffer to one stream */
    bool standing_down;     /* also share memory and use a second device */
    bool without_waits;     /* leave out stream waits, to show that the checks can fail */
} options;

struct program generate(unsigned seed);
void list_program(const struct program *program);

/* Removes whatever the program does not need in order to fail. */
void shrink(struct program *program);

#endif
