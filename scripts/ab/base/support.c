#include "support.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void exit_with_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs("slipstream: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FATAL);
}

void *check_allocation(void *pointer)
{
    if (!pointer)
        exit_with_error("ab is out of memory");
    return pointer;
}

void *allocate_array(size_t count, size_t element_size)
{
    return check_allocation(calloc(count ? count : 1, element_size));
}

void *grow_array(void *array, size_t count, size_t element_size)
{
    bool is_full = (count & (count - 1)) == 0;

    if (is_full)
        array = check_allocation(reallocarray(array, count ? 2 * count : 1, element_size));
    memset((char *)array + count * element_size, 0, element_size);
    return array;
}

char *format_string(const char *format, ...)
{
    va_list arguments;
    char *string;

    va_start(arguments, format);
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    return check_allocation(length < 0 ? nullptr : string);
}

FILE *open_buffer(struct buffer *buffer)
{
    buffer->stream = check_allocation(open_memstream(&buffer->data, &buffer->size));
    return buffer->stream;
}

char *close_buffer(struct buffer *buffer)
{
    bool has_error = ferror(buffer->stream);

    has_error |= fclose(buffer->stream) != 0;
    return check_allocation(has_error ? nullptr : buffer->data);
}
