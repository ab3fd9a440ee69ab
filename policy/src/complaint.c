#include "complaint.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { EXCERPT_BYTES = 60 };

static const struct {
    const char *bytes, *name;
} lookalikes[] = {
    {"\u00a0", "a non-breaking space"}, {"\u202f", "a non-breaking space"},
    {"\u200b", "a zero-width space"},   {"\ufeff", "a byte-order mark"},
    {"\u2018", "a curly quote"},        {"\u2019", "a curly quote"},
    {"\u201c", "a curly quote"},        {"\u201d", "a curly quote"},
};

bool policy_is_quiet;

bool policy_complain(struct place place, const char *format, ...)
{
    char message[PATH_MAX + 256], line[16] = "";
    va_list arguments;

    if (policy_is_quiet)
        return false;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misfires when given several files */
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (place.line)
        snprintf(line, sizeof line, ":%u", place.line);
    fprintf(stderr, "slipstream: %s%s: %s\n", place.source, line, message);
    return false;
}

struct excerpt policy_excerpt(const char *text)
{
    struct excerpt excerpt;
    char *out = excerpt.text;

    for (int i = 0; *text && i < EXCERPT_BYTES; i++, text++) {
        unsigned char c = (unsigned char)*text;

        out += snprintf(out, sizeof "\\xff", c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    }
    snprintf(out, sizeof "...", "%s", *text ? "..." : "");
    return excerpt;
}

bool policy_check_lookalikes(struct place place, const char *text)
{
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++)
        if (strstr(text, lookalikes[i].bytes))
            return policy_complain(place, "\"%s\" holds %s; retype it in plain characters",
                                   policy_excerpt(text).text, lookalikes[i].name);
    return true;
}
