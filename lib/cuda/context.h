/* What the library keeps for each CUDA context. */
#pragma once

#include "core/call.h"

#include <pthread.h>

enum { MAX_WORKSPACES = 128 };

struct block {
    void *memory;
    size_t size;
};

struct workspace {
    _Atomic unsigned long long owner; /* 1 + the stream's id, or 0 */
    pthread_mutex_t lock;             /* held while a call queues its work */
    struct block blocks[MAX_TEMPORARIES];
    struct block cells;
    uint32_t cell_tag;
};

struct context {
    struct context *next;
    unsigned long long id; /* never reused, as a handle is after a reset */
    int multiprocessors, architecture;
    bool reaches_pageable;

    pthread_mutex_t slots_lock;
    struct slot *free_slots;

    size_t cache_limit;
    _Atomic size_t cached_bytes;
    struct workspace workspaces[MAX_WORKSPACES];
};

/* Sets call->context to the thread's current context. Without one, it makes the stream's current,
 * or the first device's primary context, as the CUDA runtime would. */
bool sl_context_find(struct call *call);
