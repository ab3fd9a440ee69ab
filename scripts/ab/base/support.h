/* Fatal errors, and allocation that cannot fail. */
#ifndef SLIPSTREAM_AB_SUPPORT_H
#define SLIPSTREAM_AB_SUPPORT_H

#include <stddef.h>
#include <stdio.h>

/* The exit status after a fatal error. Lower ones are verdicts. */
constexpr int EXIT_FATAL = 3;

[[noreturn, gnu::format(printf, 1, 2)]] void exit_with_error(const char *format, ...);

/* Returns `pointer`, or exits if it is null. */
[[gnu::returns_nonnull]] void *check_allocation(void *pointer);

/* Returns `count` zeroed elements. */
[[gnu::returns_nonnull]] void *allocate_array(size_t count, size_t element_size);

/* Returns `array` with capacity for one more element. Only this function may have sized it. */
[[gnu::returns_nonnull]] void *grow_array(void *array, size_t count, size_t element_size);

/* Appends a zeroed element, and evaluates to its address. */
#define APPEND(array, count)                                                                       \
    ((array) = grow_array(array, count, sizeof *(array)), &(array)[(count)++])

/* The caller frees the result. */
[[gnu::returns_nonnull, gnu::format(printf, 1, 2)]] char *format_string(const char *format, ...);

/* A string under construction. `data` and `size` are valid after close_buffer(). */
struct buffer {
    FILE *stream;
    char *data;
    size_t size;
};

FILE *open_buffer(struct buffer *buffer);

/* Returns `buffer->data`, which the caller frees. */
char *close_buffer(struct buffer *buffer);

#endif
