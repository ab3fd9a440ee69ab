/* Messages about mistakes in a policy. */
#ifndef SLIPSTREAM_POLICY_COMPLAINT_H
#define SLIPSTREAM_POLICY_COMPLAINT_H

#include <stdbool.h>

struct place {
    const char *source; /* a file or a variable */
    unsigned line;      /* 0 where there is none */
};

struct excerpt {
    char text[256];
};

extern bool policy_is_quiet;

/* Writes one line to stderr. Returns false, so that a failing check can end with it. */
bool policy_complain(struct place place, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The user's text, made short and printable. */
struct excerpt policy_excerpt(const char *text);

/* Complains of characters that look like plain ones, or like nothing, in an editor. */
bool policy_check_lookalikes(struct place place, const char *text);

#endif
