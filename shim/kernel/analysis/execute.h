/* Executes one instruction symbolically. */
#ifndef SLIPSTREAM_ANALYSIS_EXECUTE_H
#define SLIPSTREAM_ANALYSIS_EXECUTE_H

#include "kernel.h"

/* The state of a thread in `block`. */
struct executor {
    struct kernel *kernel;
    const struct block *block;
    struct form **registers;
    struct form *undefined;
    struct form *thread_indexes[3], *block_indexes[3], *lane_index;
    struct form *shared_window; /* the generic address of shared memory */
};

/* Every register starts undefined. */
struct executor *create_executor(struct kernel *kernel);

/* Returns the predicate under which `instruction` executes, which is not NULL. */
struct form *read_guard(struct executor *executor, const struct instruction *instruction);

/* Updates the registers, and appends to the kernel's accesses. */
void execute_instruction(struct executor *executor, const struct instruction *instruction);

#endif
