/* What the stand-in runs in place of device code: kernels compiled as host C. */
#ifndef SIM_IMAGE_H
#define SIM_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A program recognises the stand-in by this answer from cuDeviceGetName. */
#define SIM_DEVICE_NAME "Slipstream stand-in"
#define SIM_IMAGE_MAGIC 0x53494d31
#define SIM_MAX_PARAMETERS 8

/* Converts between a texture object and the address of its memory, in either direction. */
#define SIM_TEXTURE_ADDRESS(value) (~(uintptr_t)(value))

/* One device thread. The threads of a launch run one after another. */
struct sim_thread {
    unsigned index; /* within the whole grid */
    unsigned count;
    unsigned rows;       /* the grid's height */
    uint64_t started_ns; /* when the launch first ran */
    uint64_t (*now_ns)(void);
    void (*print)(const char *format, ...) __attribute__((format(printf, 1, 2)));
    uint64_t grid_id;       /* a graph node keeps the one that it was created with */
    unsigned cluster_width; /* in blocks; 0 without that launch attribute */
    bool is_cooperative;
    bool trapped; /* set by the kernel: the context takes a sticky fault */
    bool yielded; /* set by the kernel: this thread is run again later, from the top */
};

struct sim_parameter {
    size_t offset;
    size_t size; /* 0 past the last parameter */
};

struct sim_kernel {
    const char *name;
    void (*run)(struct sim_thread *thread, const void *arguments);
    struct sim_parameter parameters[SIM_MAX_PARAMETERS + 1];
    bool awaits; /* it begins by waiting for the kernels that it depends on */
    struct sim_kernel *next;
};

/* Zeroed at each load. Contexts that load one image share its variables. */
struct sim_variable {
    const char *name;
    void *address;
    size_t size;
    bool managed;
    struct sim_variable *next;
};

struct sim_image {
    uint32_t magic;
    bool prints;
    struct sim_kernel *kernels;
    struct sim_variable *variables;
};

/* Follows a fatbin, or the terminator of PTX text, with no padding. The stand-in also loads a bare
 * sim_image, which is code that Slipstream cannot check. */
struct __attribute__((packed)) sim_trailer {
    uint32_t magic;
    const struct sim_image *image;
};

#endif
