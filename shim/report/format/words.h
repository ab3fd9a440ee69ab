/* Numbers and users' text as reports show them, whatever locale the host program has set. */
#ifndef SLIPSTREAM_WORDS_H
#define SLIPSTREAM_WORDS_H

#include <stdint.h>
#include <stdio.h>

struct figure {
    char text[32];
};

struct short_name {
    char text[160];
};

struct figure as_decimal(double value, int places);
struct figure as_seconds(int64_t nanoseconds);
struct figure as_share(int64_t part, int64_t whole);

/* Writes bytes that are not UTF-8 as \xNN. */
void put_utf8(FILE *out, const char *text);

/* Does that also to whatever could end a line, steer a terminal or pass for a counter. */
void put_in_line(FILE *out, const char *text);

/* A demangled name without its return type, parameters and the namespaces of template arguments. */
struct short_name shorten(const char *name);

#endif
