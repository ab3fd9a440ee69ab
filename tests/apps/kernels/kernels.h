/* What kernels and the programs that launch them both need to know. */
#ifndef APPS_KERNELS_H
#define APPS_KERNELS_H

#include <stdint.h>

#include "../../sim/image.h"

/* One file of kernels, in all its forms. */
struct image {
    const void *code; /* without the PTX of its machine code, so its kernels have no summary */
    struct sim_image for_stand_in;
    const void *code_with_ptx;
};

extern struct image accesses_image, basic_image, heat_image, managed_image, nesting_image,
    printing_image, same_symbol_image, stirring_image;

struct box {
    int value;
    int *target;
};

/* The pointer lies at an odd offset. */
struct __attribute__((packed)) packed_box {
    char tag;
    int *target;
};

struct biased_pointer {
    unsigned *base;
    long first_index;
};

struct indexed_pointer {
    unsigned *base;
    const int *first_index;
};

struct bulky {
    unsigned words[500];
};

/* The length of the kernel is a member, as in a lambda's captures. */
struct timed_step {
    uintptr_t witness; /* a disguised address that receives the value */
    int value;
    unsigned delay_us;
};

struct stir {
    unsigned operand, delay_us;
    uintptr_t witness; /* a disguised address that receives the operand, or 0 */
};

enum { TASK_US = 250 };

enum outcome { OUTCOME_PENDING, OUTCOME_RELEASED, OUTCOME_GAVE_UP };

/* Nothing waits for longer than this, on the host or on the device. */
#define PATIENCE_NS UINT64_C(4000000000)

/* Turns an address into a number that does not look like one, and back. */
#define DISGUISE(address) (~(uintptr_t)(address))

/* A step whose result depends on the order in which the steps are taken. */
#define MIXED(old, operand) ((old) * 31u + (operand))

#endif
