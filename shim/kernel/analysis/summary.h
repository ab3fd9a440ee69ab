/* What one kernel, with every function that it calls, may do to global memory. A summary is derived
 * from PTX, and is immutable. The analysis knows nothing of the driver or of the rest of the shim.
 */
#ifndef SLIPSTREAM_ANALYSIS_SUMMARY_H
#define SLIPSTREAM_ANALYSIS_SUMMARY_H

#include "kernel/image/ptx_module.h"

#include <stddef.h>
#include <stdint.h>

constexpr unsigned MAX_SUMMARY_ACCESSES = 128;

enum summary_flag : unsigned {
    /* `accesses` does not cover some address. That can be loaded data, or any pointer in the
     * arguments that the analysis has lost track of. */
    SUMMARY_LOADS_POINTER = 1 << 0,
    SUMMARY_MAY_SPIN = 1 << 1, /* it may run until another agent writes global memory */
    SUMMARY_MAY_TRAP = 1 << 2,
    SUMMARY_PRINTS = 1 << 3,
    SUMMARY_LAUNCHES_KERNELS = 1 << 4,
    SUMMARY_READS_GRID_ID = 1 << 5,
    SUMMARY_USES_TEXTURES = 1 << 6, /* or surfaces, or tensor maps */
    /* Comes with SUMMARY_LOADS_POINTER: such an address can be a value that appears neither in
     * memory nor in the arguments, as a decoded pointer does. */
    SUMMARY_COMPUTES_POINTER = 1 << 7,
    SUMMARY_STORES_CLOCK = 1 << 8,
};

enum access_base {
    BASE_PARAMETER,
    BASE_SYMBOL,         /* a __device__ or __constant__ variable */
    BASE_MANAGED_SYMBOL, /* a __managed__ variable */
};

struct summary_access {
    enum access_base base;
    /* For BASE_PARAMETER: the pointer's offset in the packed arguments. If the kernel computes the
     * pointer, that of one of its inputs, which can have fewer than 8 bytes. */
    unsigned parameter_offset;
    const char *symbol; /* otherwise */
    bool is_read, is_written;
};

struct kernel_summary {
    unsigned flags; /* summary_flag bits */
    unsigned argument_size;
    unsigned access_count;
    const struct summary_access *accesses;

    /* The offsets of the 4-byte argument words on which summary_evaluate depends. */
    unsigned input_count;
    const uint16_t *input_offsets;

    const struct range_program *program;
};

struct launch_values {
    const void *arguments; /* packed, `argument_size` bytes */
    unsigned grid[3], block[3];
};

/* The bytes that one access may touch in one launch. Addresses are absolute for BASE_PARAMETER, and
 * relative to the symbol otherwise. */
struct access_range {
    bool is_bounded;
    uint64_t start, end; /* if bounded: a half-open interval, which may be empty */
    /* The pointer plus the offsets that come from the arguments alone, without a negative constant
     * before an ascending index. 0 if computing it overflows. */
    uint64_t base;
};

/* Fills `ranges[0]` to `ranges[summary->access_count - 1]`. Thread-safe, and does not allocate. */
void summary_evaluate(const struct kernel_summary *summary, const struct launch_values *launch,
                      struct access_range *ranges);

/* Thread-safe. Returns NULL and fills `failure` if the kernel is unknown. The result does not refer
 * to `module`, and is released with free(). */
struct kernel_summary *summary_create(const struct ptx_module *module, const char *symbol,
                                      struct summary_failure *failure);

/* The same, and stores its cost in units of a few nanoseconds, which do not vary between runs. */
struct kernel_summary *summary_create_metered(const struct ptx_module *module, const char *symbol,
                                              struct summary_failure *failure, size_t *work_units);

#endif
