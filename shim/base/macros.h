/* General-purpose macros. */
#ifndef SLIPSTREAM_MACROS_H
#define SLIPSTREAM_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CACHE_LINE_BYTES 64
#define KIB(count) ((size_t)(count) << 10)
#define MIB(count) ((size_t)(count) << 20)

#endif
