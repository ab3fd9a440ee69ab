/* The vocabulary of generated kernels, for the C compiler. An access is recorded and not made, so
 * any address is allowed. Undefined behavior ends the thread. */
#ifndef ORACLE_HOST_PRELUDE_H
#define ORACLE_HOST_PRELUDE_H

#include "host_thread.h"

#define INLINE static
#define NOINLINE static

/* Gives the symbols the alignment of the widest access. */
alignas(16) int device_symbol[SYMBOL_LENGTH], callee_symbol[SYMBOL_LENGTH],
    constant_symbol[SYMBOL_LENGTH], managed_symbol[SYMBOL_LENGTH];

#define STRUCT_KERNEL(name, body)                                                                  \
    void name(const struct arguments *in)                                                          \
    {                                                                                              \
        STORE(uint64_t, in->result, 0, body(in));                                                  \
    }
#define FLAT_KERNEL STRUCT_KERNEL

#define threadIdx (host_thread.thread_index)
#define blockIdx (host_thread.block_index)
#define blockDim (host_thread.block)
#define gridDim (host_thread.grid)

#define LOAD(type, pointer, index) ((type)record_access(pointer, index, sizeof(type), false))
#define LOAD_READ_ONLY LOAD
#define STORE(type, pointer, index, value)                                                         \
    ((void)(value), record_access(pointer, index, sizeof(type), true))
#define STORE_VECTOR(pointer, index, value) ((void)(value), record_access(pointer, index, 16, true))
#define ATOMIC_ADD(pointer, index) ((int)record_access(pointer, index, sizeof(int), true))

/* Both operands have the type of the result. */
#define COMPUTE_CHECKED(operation, left, right)                                                    \
    ({                                                                                             \
        auto left_value = (left);                                                                  \
        typeof(left_value + 0) result;                                                             \
        require_defined(!operation(left_value, right, &result) || (typeof(result))-1 > 0);         \
        result;                                                                                    \
    })
#define ADD(left, right) COMPUTE_CHECKED(__builtin_add_overflow, left, right)
#define SUBTRACT(left, right) COMPUTE_CHECKED(__builtin_sub_overflow, left, right)
#define MULTIPLY(left, right) COMPUTE_CHECKED(__builtin_mul_overflow, left, right)

#define DIVIDE_CHECKED(operator, left, right)                                                      \
    ({                                                                                             \
        auto dividend = (left);                                                                    \
        auto divisor = (right);                                                                    \
        require_defined(divisor != 0);                                                             \
        if (divisor == (typeof(divisor))-1)                                                        \
            SUBTRACT((typeof(dividend))0, dividend);                                               \
        dividend operator divisor;                                                                 \
    })
#define DIVIDE(left, right) DIVIDE_CHECKED(/, left, right)
#define REMAINDER(left, right) DIVIDE_CHECKED(%, left, right)

#define SELECT_BY(operator, left, right)                                                           \
    ({                                                                                             \
        auto first = (left);                                                                       \
        auto second = (right);                                                                     \
        first operator second ? first : second;                                                    \
    })
#define min(left, right) SELECT_BY(<, left, right)
#define max(left, right) SELECT_BY(>, left, right)

#define MULTIPLY_HIGH(left, right) ((unsigned)((uint64_t)(left) * (right) >> 32))
#define MULTIPLY_24(left, right) (((left) & 0xffffffU) * ((right) & 0xffffffU))
#define COUNT_BITS __builtin_popcount
#define COUNT_LEADING_ZEROS(value) (__builtin_clzll((uint64_t)(unsigned)(value) << 32 | 1U << 31))
#define COUNT_ITERATION count_iteration

#define EXCHANGE_IN_SHARED_MEMORY(value)                                                           \
    ({                                                                                             \
        switch_to_adjacent_thread();                                                               \
        auto adjacent_value = (value);                                                             \
        switch_to_adjacent_thread();                                                               \
        adjacent_value;                                                                            \
    })
#define EXCHANGE_BY_SHUFFLE EXCHANGE_IN_SHARED_MEMORY

#endif
