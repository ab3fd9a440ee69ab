/* What the algorithms take: policies, types, values, operators and ranges. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define SLIP_BEGIN_DECLARATIONS _Pragma("GCC visibility push(default)") extern "C" {
#define SLIP_END_DECLARATIONS } _Pragma("GCC visibility pop")
#else
#define SLIP_BEGIN_DECLARATIONS _Pragma("GCC visibility push(default)")
#define SLIP_END_DECLARATIONS _Pragma("GCC visibility pop")
#endif
/* clang-format on */

SLIP_BEGIN_DECLARATIONS

typedef enum slip_status {
    SLIP_OK,
    SLIP_BAD_ARGUMENT,
    SLIP_TOO_SHORT,
    SLIP_TYPE_MISMATCH,
    SLIP_UNREACHABLE,
    SLIP_COMPILE_ERROR,
    SLIP_OUT_OF_MEMORY,
    SLIP_UNAVAILABLE,
    SLIP_DEVICE_ERROR,
} slip_status;

/* Why this thread's latest failed call failed. Valid until its next failure. */
const char *slip_last_error(void);

/* Policies */

/* release may come while work queued on the stream still uses the memory. */
typedef struct slip_allocator {
    void *(*allocate)(void *state, size_t size, void *stream); /* 16-byte aligned, or null */
    void (*release)(void *state, void *memory, size_t size, void *stream);
    void *state;
} slip_allocator;

typedef struct slip_exec {
    bool on_device;
    bool nosync;
    void *stream;
    const slip_allocator *allocator;
} slip_exec;

slip_exec slip_host(void);
/* With a thread_count of 0, one thread for each CPU that the calling thread may run on. */
slip_exec slip_host_parallel(int thread_count);
slip_exec slip_on(void *stream); /* a cudaStream_t or a CUstream */
slip_exec slip_nosync(slip_exec exec);
slip_exec slip_with_allocator(slip_exec exec, const slip_allocator *allocator);

/* Frees, in stream order, the temporaries that are cached for the policy's stream. */
slip_status slip_release_temporaries(slip_exec exec);

/* Types */

typedef enum slip_kind {
    SLIP_NO_KIND,
    SLIP_BOOL,
    SLIP_I8,
    SLIP_U8,
    SLIP_I16,
    SLIP_U16,
    SLIP_I32,
    SLIP_U32,
    SLIP_I64,
    SLIP_U64,
    SLIP_F32,
    SLIP_F64,
    SLIP_STRUCTURE,
} slip_kind;

enum { SLIP_LARGEST_TYPE = 256 };

typedef struct slip_type {
    slip_kind kind;
    uint16_t size, alignment;
    const char *name, *members; /* of a struct */
} slip_type;

slip_type slip_scalar(slip_kind kind);
slip_type slip_struct(const char *name, const char *members, size_t size, size_t alignment);

/* Values */

typedef struct slip_value {
    slip_type type;
    bool is_pointer;
    union {
        unsigned char bytes[8]; /* of a scalar */
        const void *address;    /* of a struct, or the pointer itself */
    } as;
} slip_value;

/* Copies a scalar. A struct is read when an algorithm is called. */
slip_value slip_value_at(slip_type type, const void *address);
/* A pointer for an operator to capture. */
slip_value slip_pointer(slip_type pointee, const void *pointer);

/* Operators */

typedef struct slip_capture {
    const char *name;
    slip_value value;
} slip_capture;

/* A C expression in x, or in x and y, and in the captures' names. */
typedef struct slip_op {
    const char *expression;
    const slip_capture *captures;
    int capture_count;
} slip_op;

slip_op slip_expression(const char *expression, const slip_capture *captures, int capture_count);

#define SLIP_IDENTITY slip_expression("x", NULL, 0)
#define SLIP_NEGATE slip_expression("-x", NULL, 0)
#define SLIP_LOGICAL_NOT slip_expression("!x", NULL, 0)
#define SLIP_PLUS slip_expression("x + y", NULL, 0)
#define SLIP_MINUS slip_expression("x - y", NULL, 0)
#define SLIP_MULTIPLIES slip_expression("x * y", NULL, 0)
#define SLIP_DIVIDES slip_expression("x / y", NULL, 0)
#define SLIP_MODULUS slip_expression("x % y", NULL, 0)
#define SLIP_MINIMUM slip_expression("y < x ? y : x", NULL, 0)
#define SLIP_MAXIMUM slip_expression("x < y ? y : x", NULL, 0)
#define SLIP_BIT_AND slip_expression("x & y", NULL, 0)
#define SLIP_BIT_OR slip_expression("x | y", NULL, 0)
#define SLIP_BIT_XOR slip_expression("x ^ y", NULL, 0)
#define SLIP_LOGICAL_AND slip_expression("x && y", NULL, 0)
#define SLIP_LOGICAL_OR slip_expression("x || y", NULL, 0)
#define SLIP_EQUAL_TO slip_expression("x == y", NULL, 0)
#define SLIP_NOT_EQUAL_TO slip_expression("x != y", NULL, 0)
#define SLIP_LESS slip_expression("x < y", NULL, 0)
#define SLIP_LESS_EQUAL slip_expression("x <= y", NULL, 0)
#define SLIP_GREATER slip_expression("x > y", NULL, 0)
#define SLIP_GREATER_EQUAL slip_expression("x >= y", NULL, 0)

/* Ranges */

typedef enum slip_range_kind {
    SLIP_IN_MEMORY,
    SLIP_COUNTING,
    SLIP_CONSTANT,
    SLIP_TRANSFORMED,
} slip_range_kind;

typedef struct slip_range {
    slip_range_kind kind;
    slip_type type;
    int64_t length;
    int64_t start; /* where a slice of a computed range begins */
    union {
        struct {
            void *data;
            int64_t stride;
        } memory;
        struct {
            slip_value first, step;
        } counting;
        slip_value constant;
        struct {
            const struct slip_range *source;
            slip_op op;
        } transformed;
    } as;
} slip_range;

slip_range slip_array(slip_type type, const void *data, int64_t length);
/* An array of one, for a result. */
slip_range slip_into(slip_type type, void *result);
/* Element i is data[i * stride]. */
slip_range slip_strided(slip_type type, const void *data, int64_t length, int64_t stride);
/* Element i is first + i * step, in the type of first. */
slip_range slip_counting(slip_value first, slip_value step, int64_t length);
slip_range slip_constant(slip_value value, int64_t length);
/* Element i is op(source[i]). The source must outlive the range. */
slip_range slip_transformed(slip_type type, const slip_range *source, slip_op op);
/* A slice that does not lie inside the range is an error wherever it is used. */
slip_range slip_slice(slip_range range, int64_t start, int64_t length);

SLIP_END_DECLARATIONS

#ifndef __cplusplus
#include <slip/generic.h>
#endif
