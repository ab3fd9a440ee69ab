/* Writes any bytes as valid UTF-8 that is safe for its destination. */
#ifndef SLIPSTREAM_AB_ESCAPE_H
#define SLIPSTREAM_AB_ESCAPE_H

#include "span.h"

#include <stdio.h>

enum escape_mode {
    ESCAPE_UTF8,      /* an invalid byte becomes U+FFFD */
    ESCAPE_PRINTABLE, /* an invalid byte becomes \xNN, and a control character becomes ? */
    ESCAPE_MARKDOWN,  /* one line in which no character is markup or a control character */
};

void write_escaped(FILE *out, struct span text, enum escape_mode mode);

/* Writes `text` as printable lines, with `margin` before each that is not empty. */
void write_indented(FILE *out, const char *margin, struct span text);

#endif
