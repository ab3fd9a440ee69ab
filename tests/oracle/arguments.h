/* The arguments and variables of every generated kernel. Valid as C and as CUDA C++. */
#ifndef ORACLE_ARGUMENTS_H
#define ORACLE_ARGUMENTS_H

#include <stdint.h>

enum {
    POINTER_COUNT = 6,
    TABLE_POINTER_COUNT = 8, /* the table holds as many 64-bit offsets after its pointers */
    SYMBOL_LENGTH = 1024,
};

/* Has no padding, so that it is also the layout of the same fields as separate parameters. */
struct arguments {
    int *pointers[POINTER_COUNT];
    const int *indexes;
    const uint64_t *table;
    uint64_t *result;
    int *biased; /* `bias` elements before its buffer */
    int64_t bias;
    int64_t distance; /* in bytes, from pointers[0] to another buffer */
    int64_t l;
    uint64_t z;
    unsigned pointer_low, pointer_high;
    int n, m, k;
    unsigned u, v;
    short s;
    unsigned char c;
    signed char b;
};

#endif
